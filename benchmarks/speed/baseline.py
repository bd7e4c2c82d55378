"""spaCy's small English recogniser plus the most populous candidate. It runs in an environment of its own.

Arguments: a JSON file of each name's most populous place, and a JSON file of texts. Prints the CPU seconds.
"""

import json
import sys
import time
from pathlib import Path

import spacy


def main():
    places, texts = (json.loads(Path(name).read_bytes()) for name in sys.argv[1:])
    recogniser = spacy.load("en_core_web_sm", exclude=["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"])

    def resolve(some):
        return [
            [places.get(name.text.casefold()) for name in document.ents if name.label_ in ("GPE", "LOC", "FAC")]
            for document in recogniser.pipe(some, batch_size=32)
        ]

    resolve(texts[:5])
    started = time.process_time()
    resolve(texts)
    print(time.process_time() - started)


if __name__ == "__main__":
    main()
