import asyncio

import pytest

from congruo import CongruoError

pytest.importorskip("langchain_core")
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore

from congruo.integrations.langchain import CongruoTransformer

TEXT = "# Life\n\nNora Quinn was a chemist.\n\n# Work\n\nShe won a prize.\n\n# End\n\nRain fell."
DOCUMENT = Document(TEXT, metadata={"source": "quinn.md"})


def test_chunks_have_their_documents_metadata_their_place_and_their_entities():
    transformer = CongruoTransformer("en", markup="markdown", min_confidence=0)
    _, work, end = pieces = transformer.transform_documents([DOCUMENT])
    assert work.page_content == "# Work\n\nNora Quinn won a prize."
    place = {"start_index": TEXT.index("# Work"), "end_index": TEXT.index("\n\n# End")}
    assert work.metadata == {"source": "quinn.md", "entities": ["Nora Quinn"]} | place
    assert "entities" not in end.metadata
    assert DOCUMENT.metadata == {"source": "quinn.md"}
    assert asyncio.run(transformer.atransform_documents([DOCUMENT])) == pieces
    store = InMemoryVectorStore.from_documents(pieces, DeterministicFakeEmbedding(size=8))
    assert store.similarity_search(work.page_content, k=1)[0].metadata == work.metadata


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"chunk_size": 10}, "Unknown option 'chunk_size'"),
        ({"max_characters": 3}, "20 characters or more"),
        ({"min_confidence": 2}, "from 0 to 1"),
        ({"markup": "rst"}, "Unknown markup"),
    ],
)
def test_a_bad_option_is_refused_at_once(options, message):
    with pytest.raises(CongruoError, match=message):
        CongruoTransformer(**options)


def test_a_fault_names_its_document():
    long = Document("a " * 2_600_000, metadata={"source": "long.txt"})
    with pytest.raises(CongruoError, match=r"^long\.txt: has 5,200,000 characters"):
        CongruoTransformer("en").transform_documents([long])
