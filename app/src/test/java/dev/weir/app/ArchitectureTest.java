package dev.weir.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.weir");

    @Test
    void modulesDependOnlyAlongTheArrows() {
        var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String module :
                List.of("model", "client", "policy", "topology", "connectors", "ledger", "simulator", "app")) {
            layers = layers.layer(module).definedBy("dev.weir." + module + "..");
        }
        layers.whereLayer("model")
                .mayNotAccessAnyLayer()
                .whereLayer("simulator")
                .mayNotAccessAnyLayer()
                .whereLayer("client")
                .mayOnlyAccessLayers("model")
                .whereLayer("policy")
                .mayOnlyAccessLayers("model")
                .whereLayer("topology")
                .mayOnlyAccessLayers("model", "client", "policy")
                .whereLayer("connectors")
                .mayOnlyAccessLayers("model", "client", "policy")
                .whereLayer("ledger")
                .mayOnlyAccessLayers("model", "client")
                .check(CLASSES);
    }

    @Test
    void decisionsKnowNoKafkaNoNetworkAndNoClock() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.policy..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "io.vertx..", "java.net.http..")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .check(CLASSES);
    }
}
