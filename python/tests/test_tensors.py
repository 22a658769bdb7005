"""Queries and hits on a GPU. They need PyTorch and CuPy, and are skipped without a GPU."""

import numpy as np
import pytest

import octex

VECTORS = np.random.default_rng(2).integers(0, 100, (3000, 16)).astype(np.float32)
QUERIES = VECTORS[:1500] + 0.25


@pytest.fixture(scope="module")
def torch():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    return torch


@pytest.fixture(scope="module")
def folder(torch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tensors") / "index"
    octex.build(VECTORS, folder)
    return folder


@pytest.fixture(scope="module", params=["gpu", "cpu"])
def index(folder, request):
    with octex.open(folder, engine=request.param, audits=False) as index:
        yield index


def test_tensors_of_any_type_and_layout_give_the_hits_of_an_array(torch, index):
    cupy = pytest.importorskip("cupy")
    expected = index.search(QUERIES)
    tensor = torch.tensor(QUERIES, device="cuda", requires_grad=True)
    forms = [tensor, tensor.half(), tensor.T.contiguous().T, cupy.asarray(QUERIES, np.float64)]

    for queries in forms:
        np.testing.assert_array_equal(index.search(queries).ids, expected.ids)
        np.testing.assert_array_equal(index.search(queries[7:9]).ids, expected.ids[7:9])
        np.testing.assert_array_equal(index.search(queries[7]).ids, expected.ids[7])


def test_out_gets_the_hits_and_is_padded(torch, index):
    ids = torch.zeros((1500, 3), dtype=torch.int64, device="cuda")
    distances = torch.zeros((1500, 3), device="cuda")

    hits = index.search(torch.tensor(QUERIES).cuda(), 3, allow=[4, 5], out=(ids, distances))

    np.testing.assert_array_equal(ids.cpu()[:, :2], hits.ids[:, :2].astype(np.int64))
    assert (ids[:, 2] == -1).all()
    np.testing.assert_array_equal(distances.cpu(), hits.distances.astype(np.float32))


def test_a_bad_query_or_out_is_refused(torch, index):
    queries = torch.tensor(QUERIES).cuda()
    ids = torch.zeros((1500, 10), dtype=torch.int64, device="cuda")

    with pytest.raises(octex.InvalidInputError, match=r"out must be two .* \(1500, 10\)"):
        index.search(queries, out=(ids, torch.zeros((1500, 9), device="cuda")))
    with pytest.raises(octex.InvalidInputError, match="has dimension 15"):
        index.search(queries[:, :15])
    queries[1234, 5] = np.nan
    with pytest.raises(octex.InvalidInputError, match="query 1234: the vector holds NaN"):
        index.search(queries)


def test_audits_take_tensors_of_any_length_under_inner_product(torch, tmp_path):
    rng = np.random.default_rng(3)
    vectors = rng.normal(size=(50_000, 24)).astype(np.float32)
    queries = (rng.normal(size=(3000, 24)) * rng.lognormal(size=(3000, 1))).astype(np.float32)
    octex.build(vectors, tmp_path / "index", metric="ip")
    tensor = torch.tensor(queries).cuda()
    true = (tensor @ torch.tensor(vectors).cuda().T).topk(10).indices.cpu().numpy()

    with octex.open(tmp_path / "index") as index:
        for _ in range(3):
            found = index.search(tensor).ids
            assert (found[:, :, None] == true[:, None, :]).sum() >= 0.985 * true.size
