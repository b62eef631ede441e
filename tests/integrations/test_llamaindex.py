import pickle

import pytest

pytest.importorskip("llama_index.core")
from llama_index.core import Document, MockEmbedding
from llama_index.core.ingestion import IngestionPipeline

from congruo.integrations.llamaindex import CongruoTransformation

TEXT = "# Life\n\nNora Quinn was a chemist.\n\n# Work\n\nShe won a prize."
DOCUMENT = Document(text=TEXT, id_="quinn", metadata={"file_name": "quinn.md"})


def test_a_pipeline_gets_nodes_that_know_their_source_and_neighbours():
    ours = CongruoTransformation("en", markup="markdown", min_confidence=0)
    pipeline = IngestionPipeline(transformations=[ours, MockEmbedding(embed_dim=4)])
    life, work = pipeline.run(documents=[DOCUMENT])
    assert work.text == "# Work\n\nNora Quinn won a prize."
    assert TEXT[work.start_char_idx : work.end_char_idx] == "# Work\n\nShe won a prize."
    assert work.metadata == {"file_name": "quinn.md", "entities": ["Nora Quinn"]}
    assert (work.ref_doc_id, len(work.embedding)) == ("quinn", 4)
    assert (life.next_node.node_id, work.prev_node.node_id) == (work.node_id, life.node_id)
    assert life.prev_node is work.next_node is None


def test_the_cache_of_a_pipeline_tells_options_apart():
    plain, annotating = (
        CongruoTransformation("en", min_confidence=0, annotate=annotate, first_only=False)
        for annotate in (False, True)
    )
    first = IngestionPipeline(transformations=[plain])
    second = IngestionPipeline(transformations=[annotating], cache=first.cache)
    assert first.run(documents=[DOCUMENT])[-1].text.endswith("Nora Quinn won a prize.")
    assert second.run(documents=[DOCUMENT])[-1].text.endswith("She [Nora Quinn] won a prize.")


def test_it_can_be_stored_and_sent_to_workers():
    ours = CongruoTransformation("en", 300, possessives=False)
    assert pickle.loads(pickle.dumps(ours)) == ours
    assert CongruoTransformation.from_dict(ours.to_dict()) == ours
