import click

from dateline.errors import DocumentError
from dateline_services.cli.connecting import kafka_options
from dateline_services.cli.inputs import Inputs, with_inputs
from dateline_services.kafka.settings import KafkaSettings


@click.command()
@with_inputs
@kafka_options
def publish(inputs: Inputs, kafka: KafkaSettings) -> None:
    """Send documents to Kafka, from files or standard input."""
    from dateline.parallel import all_cores
    from dateline_services.kafka.sender import DocumentProducer

    inputs.for_dumps("send", all_cores())
    with DocumentProducer(kafka) as producer:
        for document in inputs:
            try:
                producer.send(document)
            except DocumentError as error:
                inputs.report(DocumentError(f"document {document.id}: {error}"))
    click.echo(f"Published {producer.sent:,} document{'s' * (producer.sent != 1)} to {kafka.documents}.", err=True)
