import datetime
import math
import os
import time

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from shared.runtime.errors import InputError, SetupError
from shared.runtime.jobs import Compute, is_private, run_jobs


def certificates(folder):
    """A self-signed certificate that is its own authority."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, folder.name)]), datetime.timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day).sign(
        key, hashes.SHA256()
    )
    folder.mkdir()
    pem = serialization.Encoding.PEM
    for file in ("ca.pem", "cert.pem"):
        (folder / file).write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return folder


@pytest.mark.parametrize("workers", [1, 2])
def test_every_job_comes_back_under_its_index(workers):
    assert dict(run_jobs(abs, range(0, -9, -1), Compute(workers=workers))) == {n: n for n in range(9)}
    assert list(run_jobs(abs, [], Compute(workers=workers))) == []


def test_an_error_stops_the_other_workers():
    with pytest.raises(ValueError, match="non-negative"):
        list(run_jobs(time.sleep, [3600, -1], Compute(workers=2)))


def test_a_dead_worker_is_reported():
    with pytest.raises(SetupError, match="`workers=1`"):
        list(run_jobs(os._exit, [1, 1], Compute(workers=2)))


@pytest.mark.parametrize(
    ("address", "private"),
    [
        ("tcp://127.0.0.1:1", True),
        ("tcp://[::1]:1", True),
        ("tcp://localhost:1", True),
        ("tls://cluster.invalid:1", True),
        ("tcp://cluster.invalid:1", False),
        ("tcp://127.0.0.1.invalid:1", False),
        ("tcp://192.0.2.1:1", False),
    ],
)
def test_which_addresses_are_private(address, private):
    assert is_private(address) == private


@pytest.mark.parametrize(
    "address", ["cluster.invalid:1", "tls://cluster.invalid:1", "ws://127.0.0.1:1", "127.0.0.1", ""]
)
def test_an_unsafe_or_wrong_address_is_refused_before_any_connection(address):
    with pytest.raises(InputError):
        Compute(address)


def test_a_tls_cluster_takes_its_own_certificate_and_no_other(tmp_path):
    distributed = pytest.importorskip("distributed")
    ours = certificates(tmp_path / "ours")
    files = {
        f"tls_{role}_{part}": str(ours / f"{part}.pem")
        for role in ("scheduler", "worker", "client")
        for part in ("cert", "key")
    }
    security = distributed.Security(tls_ca_file=str(ours / "ca.pem"), require_encryption=True, **files)
    options = {"host": "127.0.0.1", "protocol": "tls://", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=1, security=security, **options) as cluster:
        assert dict(run_jobs(math.sqrt, [4, 9], Compute(cluster.scheduler_address, ours))) == {0: 2, 1: 3}
        with pytest.raises(ValueError, match="private words"):
            list(run_jobs(float, ["private words"], Compute(cluster.scheduler_address, ours)))
        assert "private words" not in repr([list(worker._deque_handler.deque) for worker in cluster.workers.values()])
        with pytest.raises(InputError, match="`tls=`"):
            list(run_jobs(math.sqrt, [4], Compute(cluster.scheduler_address, certificates(tmp_path / "other"))))
