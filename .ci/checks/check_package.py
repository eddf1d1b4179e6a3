"""The archive, the README's commands, and a project that uses the installed client."""

import re
import shutil
import zipfile
from pathlib import Path

import yaml

from package import output, unpack
from support import HOST, LOG_NOISE, ROOT, Check, Process, Reply, free_ports, parse, parse_lines, stub_provider, write_config

README = (ROOT / "README.md").read_text()


class Package(Check):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.weir = unpack(cls.folder / "a folder")

    def test_the_demo_runs_through_a_link_with_no_warning(self) -> None:
        (self.folder / "linked").symlink_to(self.weir)

        done = output([self.folder / "linked", "demo"], self.folder)

        self.assertIn("success", done.stdout + done.stderr)
        self.assertNotRegex(done.stderr, LOG_NOISE)

    def test_a_warm_up_is_used_by_its_own_build_and_by_no_other(self) -> None:
        upgraded = unpack(self.folder / "upgraded")
        for name in ["weir.aot", "weir.aot.of"]:
            (upgraded.parents[1] / name).symlink_to(ROOT / "app/target" / name)
        with zipfile.ZipFile(next(upgraded.parents[1].glob("lib/weir-policy*.jar")), "a") as jar:
            jar.writestr("new", "")
        check = ["check", "-c", ROOT / "examples/invoices/weir.yaml"]
        telling = {"JAVA_OPTS": "-Xlog:class+load -XX:+PrintCommandLineFlags", "OPENAI_API_KEY": "key"}

        own, other = (output([weir, *check], self.folder, **telling) for weir in [ROOT / "weir", upgraded])

        self.assertIn("dev.weir.app.cli.Weir source: shared objects file", own.stdout)
        self.assertIn("-XX:AOTCache", own.stdout + own.stderr)
        self.assertNotIn("-XX:AOTCache", other.stdout + other.stderr)

    def test_the_images_build_command_works_in_a_fresh_clone(self) -> None:
        clone, opt = self.folder / "clone", self.folder / "opt"
        output(["git", "clone", "--quiet", ROOT.as_uri(), clone])
        build = re.findall(r"^RUN --mount\S+ (.*?[^\\])$", (clone / "docker/Dockerfile").read_text(), re.M | re.S)[0]

        output(["bash", "-c", build.replace("/opt/weir", str(opt))], clone)

        for launcher in [opt / "bin/weir", clone / "weir"]:
            version = output([launcher, "--version"], self.folder, WEIR_WARM_UP="no").stdout
            self.assertEqual(version, output([self.weir, "--version"]).stdout)

    def test_it_knows_its_version_and_completes_commands(self) -> None:
        version = self.weir.parents[1].name.removeprefix("weir-")
        complete = 'source <("$0" completion); COMP_WORDS=(weir tri); COMP_CWORD=1; COMP_LINE="weir tri"; _complete_weir'

        self.assertEqual(output([self.weir, "--version"]).stdout, f"weir {version}\n")
        self.assertEqual(output(["bash", "-c", complete + '; echo "${COMPREPLY[@]}"', self.weir]).stdout, "triage\n")

    def test_the_readmes_commands_and_an_outside_project_get_answers(self) -> None:
        home = self.folder / "home"
        home.mkdir()
        (home / "weir").symlink_to(self.weir)
        (home / "reviews.csv").write_text("review\nLate and broken.\n")
        broker, http = free_ports(2)
        config = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", README, re.DOTALL)[0])
        url = self.enterContext(stub_provider(lambda *_: Reply.saying('{"positive": true}')))
        config["providers"]["openai"]["base_url"] = url
        write_config(home, config | {"kafka": {"embedded_port": broker}, "http": {"port": http}})
        environment = {"JAVA_OPTS": "", "OPENAI_API_KEY": "key"}
        # The first block is the demo and the build.
        lines = "".join(re.findall(r"```sh\n(.*?)```", README, re.DOTALL)[1:]).splitlines()

        printed = {}
        for line in lines:
            command, _, awaited = line.replace("-b localhost", f"-b {HOST}:{broker}").partition("#")
            sign = {'wait for "Weir is ready"': "Weir is ready", "until Ctrl-C": '"r1"'}.get(awaited.strip())
            if sign:
                shell = ["bash", "-c", "exec " + command.strip().removesuffix("&")]
                running = self.enterContext(Process(Path(line.split()[0]).name, home, shell, **environment))
                running.wait_for(sign, lambda: sign in running.output())
            else:
                printed[" ".join(line.split()[:2])] = output(["bash", "-c", command], home, **environment).stdout

        self.assert_has(parse((home / "results.jsonl").read_text()), status="success")
        (consumed,) = [each for each in parse_lines((home / "kcat.out").read_bytes()) if each["request_id"] == "r1"]
        (shown,) = re.findall(r'```json\n(.*?), "attempts"', README)
        self.assert_has(consumed, **parse(shown + "}"))
        self.assertIn("r1", printed["./weir show"])
        self.assertRegex(self.ask_from_java(f"{HOST}:{broker}"), r'(?i)^success \{"positive": ?true}')

    def ask_from_java(self, broker: str) -> str:
        project = Path(shutil.copytree(self.weir.parents[1] / "examples/java-client", self.folder / "project"))
        output(["mvn", "-B", "-q", "-Dquick", "-Dmaven.test.skip", "--projects", "client", "--also-make", "install"])
        output(["mvn", "-B", "-q", "compile"], project)
        kafkas = [jar.name.rpartition("-")[0] for jar in project.glob("target/dependency/kafka*")]
        self.assertEqual(kafkas, ["kafka-clients"])
        java = ["java", "-cp", "target/classes:target/dependency/*"]
        return output([*java, "Ask", broker, "sentiment", "Fine."], project).stdout
