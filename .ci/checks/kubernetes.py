"""A Kubernetes API server with no nodes. It validates and admits objects, and runs none."""

import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from package import TOOLS, output
from support import HOST, Process, free_ports


@contextmanager
def api_server(folder: Path) -> Iterator[list[str]]:
    """Gives the kubectl command for it."""
    client, peer, port = free_ports(3)
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    output(["openssl", "genrsa", "-out", "accounts.key"], folder)
    store = f"http://{HOST}:{client}"
    etcd = [f"{TOOLS}/bin/etcd", f"--listen-client-urls={store}", f"--advertise-client-urls={store}"]
    etcd += [f"--listen-peer-urls=http://{HOST}:{peer}"]
    server = [f"{TOOLS}/bin/kube-apiserver", f"--etcd-servers={store}", "--cert-dir=certs"]
    server += [f"--bind-address={HOST}", f"--advertise-address={HOST}", f"--secure-port={port}"]
    server += ["--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24"]
    server += ["--token-auth-file=tokens.csv", "--service-account-issuer=checks"]
    server += ["--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key"]
    kubectl = [f"{TOOLS}/bin/kubectl", f"--server=https://{HOST}:{port}", f"--token={token}", "--kubeconfig=/dev/null"]
    kubectl += [f"--certificate-authority={folder}/certs/apiserver.crt", f"--cache-dir={folder}/cache"]
    with Process("etcd", folder, etcd), Process("apiserver", folder, server) as running:
        asking = [*kubectl, "get", "namespace", "default"]
        running.wait_for("its namespaces", lambda: subprocess.run(asking, capture_output=True).returncode == 0)
        yield kubectl
        running.kill()
