"""Small embeddings, written in every format."""

import bz2
import gzip
import json
import lzma
import zipfile

import ml_dtypes
import numpy as np
import pyarrow as pa
from pyarrow import parquet
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models

WORDS = ["pan", "café", "<b>", "{{7*7}}", "=1+1", "../x", "NA", "7", "a|b", "heat"]


def lines(words, vectors, separator=" ", end="\n"):
    rows = ([word, *map(str, vector)] for word, vector in zip(words, vectors, strict=True))
    return "".join(separator.join(row) + end for row in rows)


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_sample(folder, name, words, vectors):
    path = folder / name
    header = f"{len(words)} {vectors.shape[1]}\n"
    columns = [f"d{n}" for n in range(vectors.shape[1])]
    text = header + lines(words, vectors) if name.startswith(("windows", "a.vec.", "a.zip")) else ""
    if name in ("a.npy", "fortran.npy", "a.safetensors", "savetxt.txt"):
        write(folder / "words.txt", "\n".join(words) + "\n")
    match name:
        case "glove.txt":
            write(path, lines(words, vectors))
        case "a.vec":
            write(path, header + lines(words, vectors, end=" \n"))
        case "windows.txt":
            write(path, "\ufeff" + text.replace("\n", "\r\n"))
        case "tabs.txt":
            write(path, lines(words, vectors, "\t"))
        case "a.vec.gz" | "a.vec.bz2" | "a.vec.xz":
            packers = {".gz": gzip, ".bz2": bz2}
            quickly = {"compresslevel": 1} if path.suffix in packers else {"preset": 0}
            write(path, packers.get(path.suffix, lzma).compress(text.encode(), **quickly))
        case "a.zip":
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("a.vec", text)
                archive.writestr("__MACOSX/._a.vec", "")
        case "a.bin":
            records = (w.encode() + b" " + v.tobytes() for w, v in zip(words, vectors, strict=True))
            write(path, header.encode() + b"\n".join(records))
        case "a.npy":
            np.save(path, vectors)
        case "fortran.npy":
            np.save(path, np.asfortranarray(vectors.astype(">f8")))
        case "a.npz":
            np.savez_compressed(path, words=np.array(words), vectors=vectors)
        case "a.safetensors":
            save_file({"bias": vectors[0], "table": vectors}, path)
        case "savetxt.txt":
            np.savetxt(path, vectors)
        case "tensor.tsv":
            write(path, "".join("\t".join(map(str, vector)) + "\n" for vector in vectors))
            write(folder / "metadata.tsv", "Entry\tSeen\n" + "".join(f"{w}\t1\n" for w in words))
        case "a.csv":
            write(path, ",".join(["word", *columns]) + "\n" + lines(words, vectors, ","))
        case "pandas.csv":
            numbered = [f'{n},"{word}"' for n, word in enumerate(words)]
            names = ["", "word", *map(str, range(len(columns)))]
            write(path, ",".join(names) + "\n" + lines(numbered, vectors, ","))
        case "german.csv":
            commas = np.char.replace(vectors.astype(str), ".", ",")
            names = ";".join([" Wort", *columns])
            write(path, f"Vektoren;;\n\n{names}\n" + lines(words, commas, ";", "\r\n"))
        case "packed.csv":
            cells = [[f'"{json.dumps(vector)}"'] for vector in vectors.tolist()]
            write(path, "text,embedding\n" + lines(words, cells, ","))
        case "lists.parquet":
            parquet.write_table(pa.table({"token": words, "vector": list(vectors)}), path)
        case "wide.parquet":
            table = dict(zip(columns, vectors.T, strict=True))
            parquet.write_table(pa.table({"id": range(len(words)), **table, "w": words}), path)
    return path


FORMATS = """glove.txt a.vec windows.txt tabs.txt a.vec.gz a.vec.bz2 a.vec.xz a.zip a.bin a.npy
fortran.npy a.npz a.safetensors savetxt.txt tensor.tsv a.csv pandas.csv german.csv packed.csv
lists.parquet wide.parquet""".split()  # noqa: SIM905


MODEL_TABLE = np.random.default_rng(0).normal(size=(8, 4)).astype(ml_dtypes.bfloat16)
SHARDS = {
    "model.embed_tokens.weight": "model-2.safetensors",
    "lm_head.weight": "model-1.safetensors",
}


def numbered(*pieces):
    return {piece: at for at, piece in enumerate(pieces)}


def write_model(folder, model=None, splitter=None):
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer(model or models.WordPiece(numbered("the", "##s")))
    tokenizer.pre_tokenizer = splitter
    tokenizer.add_special_tokens(["<end>"])
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text("{}")
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": SHARDS}))
    for name, shard in SHARDS.items():
        save_file(
            {
                "first": MODEL_TABLE[::-1].copy(),
                name: MODEL_TABLE if "embed" in name else -MODEL_TABLE,
            },
            folder / shard,
        )
    return folder


PIPELINE_WORDS = [
    "Straße",
    "number",
    "X",
    "ein sehr langes Wort",
    "😀",
]  # two are spaCy's own symbols
PIPELINE_TABLE = np.random.default_rng(0).normal(size=(50, 4)).astype(np.float32)


def write_pipeline(folder):
    import spacy
    from spacy.vectors import Vectors

    nlp = spacy.blank("de")
    nlp.vocab.vectors = Vectors(data=PIPELINE_TABLE[:3].copy(), strings=nlp.vocab.strings)
    for at, word in enumerate(PIPELINE_WORDS):
        nlp.vocab.vectors.add(nlp.vocab.strings.add(word), row=at % 3)
    nlp.to_disk(folder)
    return folder
