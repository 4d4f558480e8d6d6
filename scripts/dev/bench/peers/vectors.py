"""The peers of `npm run bench:vectors`. Each uses one thread, and reports its own processor time as JSON."""
import json
import sys
import time

import numpy as np


def embed(model_name, texts_path):
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    model = SentenceTransformer(model_name, device="cpu")
    texts = json.load(open(texts_path, encoding="utf-8"))
    model.encode(texts[:4])
    started = time.process_time()
    vectors = model.encode(texts, normalize_embeddings=True)
    return {"seconds": time.process_time() - started, "vectors": vectors.tolist()}


def search(vectors_path, count, dimensions, query_count, rescored):
    """Makes the vectors, as mixtures of 64 hidden topics with noise, and writes them with a byte for each number."""
    import faiss

    faiss.omp_set_num_threads(1)
    random = np.random.default_rng(1)
    topics = random.standard_normal((64, dimensions), dtype=np.float32) / 8

    def draw(rows):
        mixed = random.standard_normal((rows, 64), dtype=np.float32) @ topics
        noisy = mixed + 0.3 * random.standard_normal((rows, dimensions), dtype=np.float32)
        return noisy / np.linalg.norm(noisy, axis=1, keepdims=True)

    queries = draw(query_count)
    stored = np.empty((count, dimensions), dtype=np.int8)
    exact = np.empty((query_count, count), dtype=np.float32)
    index = faiss.IndexBinaryFlat(dimensions)
    for start in range(0, count, 50_000):
        part = draw(min(50_000, count - start))
        exact[:, start : start + len(part)] = queries @ part.T
        stored[start : start + len(part)] = np.round(part * 127 / np.abs(part).max(axis=1, keepdims=True))
        index.add(np.packbits(part > 0, axis=1))
    stored.tofile(vectors_path)

    found = []
    started = time.process_time()
    for query in queries:
        rows = index.search(np.packbits(query[None] > 0, axis=1), rescored)[1][0]
        near = stored[rows].astype(np.float32)
        found.append(rows[np.argsort(-(near @ query) / np.linalg.norm(near, axis=1))[:10]].tolist())
    seconds = time.process_time() - started
    best = [np.argpartition(-scores, 10)[:10].tolist() for scores in exact]
    return {"seconds": seconds, "queries": queries.tolist(), "best": best, "found": found}


if sys.argv[1] == "embed":
    print(json.dumps(embed(*sys.argv[2:])))
else:
    print(json.dumps(search(sys.argv[2], *map(int, sys.argv[3:]))))
