"""Every client, against a real broker's TLS and SASL listeners."""

import asyncio
import dataclasses
import json
from urllib.request import Request, urlopen

import pytest
import trustme
from aiokafka import AIOKafkaProducer
from cryptography.hazmat.primitives import serialization

from benchmarks.faults.workers import DATELINE, http_get
from dateline.errors import DatelineError
from dateline_services.cli.serve import SERVICES
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.local.broker import Broker
from dateline_services.local.processes import ProcessGroup, free_port
from tests.kafka.driving import dateline, ids

PASSWORD = "correct-horse-battery"


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    """Settings for each way in."""
    folder = tmp_path_factory.mktemp("secured")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other-ca.pem")
    server, client = authority.issue_cert("127.0.0.1"), authority.issue_cert("client.example.org")

    def key(certificate, encryption):
        loaded = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
        return loaded.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption)

    (folder / "server.pem").write_bytes(key(server, serialization.NoEncryption()) + server.cert_chain_pems[0].bytes())
    (folder / "client.key").write_bytes(key(client, serialization.BestAvailableEncryption(PASSWORD.encode())))
    client.cert_chain_pems[0].write_to_path(folder / "client.pem")

    address = {name: f"127.0.0.1:{free_port()}" for name in ("SSL", "SASL_SSL", "SASL_PLAINTEXT")}
    with ProcessGroup() as group:
        broker = Broker(group, folder, free_port())
        listeners = address | {"PLAINTEXT": broker.address, "CONTROLLER": f"127.0.0.1:{broker.controller_port}"}
        module = "org.apache.kafka.common.security"
        plain = f'{module}.plain.PlainLoginModule required user_dateline="{PASSWORD}";'
        scram = f"{module}.scram.ScramLoginModule required;"
        broker.properties = {
            "listeners": ",".join(f"{name}://{at}" for name, at in listeners.items()),
            "listener.security.protocol.map": ",".join(f"{name}:{name}" for name in (*address, "PLAINTEXT"))
            + ",CONTROLLER:PLAINTEXT",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": folder / "server.pem",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": folder / "ca.pem",
            "listener.name.ssl.ssl.client.auth": "required",
            "listener.name.sasl_ssl.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": plain,
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": scram,
            "listener.name.sasl_plaintext.sasl.enabled.mechanisms": "SCRAM-SHA-256",
            "listener.name.sasl_plaintext.scram-sha-256.sasl.jaas.config": scram,
        }
        users = [f"--add-scram=SCRAM-SHA-{bits}=[name=dateline,password={PASSWORD}]" for bits in (256, 512)]
        broker.start(format_options=users)
        broker.wait()
        user = {"sasl_username": "dateline", "sasl_password": PASSWORD}
        tls = {"bootstrap_servers": address["SASL_SSL"], "ssl_ca_file": folder / "ca.pem"}
        yield {
            "plain": KafkaSettings(**tls, **user),
            "scram-512": KafkaSettings(**tls, **user, sasl_mechanism="SCRAM-SHA-512"),
            "scram-256": KafkaSettings(
                bootstrap_servers=address["SASL_PLAINTEXT"],
                security_protocol="SASL_PLAINTEXT",
                sasl_mechanism="SCRAM-SHA-256",
                **user,
            ),
            "certificate": KafkaSettings(
                bootstrap_servers=address["SSL"],
                ssl_ca_file=folder / "ca.pem",
                ssl_certificate_file=folder / "client.pem",
                ssl_key_file=folder / "client.key",
                ssl_key_password=PASSWORD,
            ),
        }


async def send_with_aiokafka(kafka):
    async with AIOKafkaProducer(**kafka.aiokafka_producer_config()) as producer:
        await producer.send_and_wait(kafka.documents, b'{"text": "Paris"}', b"aiokafka")


@pytest.mark.kafka
@pytest.mark.parametrize("way", ["plain", "scram-256", "scram-512", "certificate"])
def test_one_set_of_settings_serves_every_client(secured, way, start):
    kafka = dataclasses.replace(secured[way], topic_prefix=way, partitions=1)
    workers = start(kafka, "tagger", "resolver", DATELINE_LOG_LEVEL="DEBUG")
    assert dateline(kafka, "publish", input='{"id": "confluent", "text": "Paris"}').exit_code == 0
    asyncio.run(send_with_aiokafka(kafka))
    lines = dateline(kafka, "tail", "--from-beginning", "--count", "2").stdout.splitlines()
    assert ids(map(json.loads, lines)) == ["aiokafka", "confluent"]
    for worker in workers:
        assert PASSWORD not in worker.log.read_text() + http_get(worker.port, "/metrics") + repr(kafka)


@pytest.mark.kafka
def test_all_five_services_work_behind_sasl_and_tls(secured, start, read_topic, tmp_path):
    kafka = dataclasses.replace(secured["scram-512"], topic_prefix="services", partitions=1)
    port = free_port()
    workers = start(
        kafka,
        *SERVICES,
        command=(*DATELINE, "serve"),
        DATELINE_LOG_LEVEL="DEBUG",
        DATELINE_SNAPSHOTS=str(tmp_path / "network"),
        DATELINE_STATE=str(tmp_path / "ingest"),
        DATELINE_INGEST_PORT=str(port),
        DATELINE_CONSOLE_PORT="0",
    )
    body = b'{"text": "CONFIDENTIAL talks moved from Paris, Texas, to Dallas, Texas."}'
    urlopen(Request(f"http://127.0.0.1:{port}/documents", body, {"Content-Type": "application/json"})).close()
    read_topic(kafka, kafka.resolutions, 1)
    read_topic(kafka, kafka.network, 1)
    for worker in workers:
        shown = worker.log.read_text() + http_get(worker.port, "/metrics")
        assert not [secret for secret in (PASSWORD, "CONFIDENTIAL", "Dallas") if secret in shown]


@pytest.mark.kafka
def test_a_wrong_password_or_an_unknown_authority_is_named(secured):
    kafka = secured["plain"]
    result = dateline(dataclasses.replace(kafka, sasl_password="hunter2"), "tail")
    assert result.exit_code == 1
    assert "Invalid username or password" in result.stderr
    assert "hunter2" not in result.stderr
    other = dataclasses.replace(kafka, ssl_ca_file=kafka.ssl_ca_file.with_name("other-ca.pem"))
    assert "certificate verify failed" in dateline(other, "tail").stderr


@pytest.mark.parametrize(
    "fields",
    [
        {"sasl_username": "a"},
        {"sasl_username": "a", "sasl_password": "b", "security_protocol": "PLAINTEXT"},
        {"ssl_ca_file": "ca.pem", "security_protocol": "PLAINTEXT"},
    ],
)
def test_settings_that_would_be_ignored_are_refused(fields):
    with pytest.raises(DatelineError):
        KafkaSettings(**fields)
