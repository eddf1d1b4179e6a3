package dev.weir.app.demo;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import dev.weir.simulator.Script;
import dev.weir.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A folder of {@code examples}, unpacked for one run, and the simulated provider that it runs against. */
record Example(Path folder, Simulator provider) implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    static Example unpack(String name, Script script, String... files) throws IOException {
        Path folder = Files.createTempDirectory("weir-demo");
        try {
            for (String file : files) {
                Files.write(folder.resolve(file), read(name, file));
            }
            return new Example(folder, Simulator.start(HOST, 0, script));
        } catch (IOException e) {
            delete(folder);
            throw e;
        }
    }

    static byte[] read(String name, String file) throws IOException {
        return Resources.toByteArray(Resources.getResource(Example.class, name + "/" + file));
    }

    /** The user's own environment is left out, so that no key of theirs is used. */
    Config config(Map<String, String> variables) throws ConfigException {
        var all = new HashMap<>(variables);
        all.put("OPENAI_BASE_URL", provider.url() + "/v1");
        return ConfigLoader.load(folder.resolve("weir.yaml"), all);
    }

    Path dataDir() {
        return folder.resolve("data");
    }

    @Override
    public void close() throws IOException {
        provider.close();
        delete(folder);
    }

    private static void delete(Path folder) throws IOException {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
