"""Search libraries that a user could pick instead. Each takes texts, and gives a search for their positions."""

import re
import sqlite3

import bm25s
import Stemmer
import tantivy


def _terms(question):
    return [word for word in re.findall(r"[a-z0-9]+", question.lower()) if word not in bm25s.stopwords.STOPWORDS_EN]


def with_bm25s(texts):
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, **options), show_progress=False)

    def search(question, limit):
        tokens = bm25s.tokenize(question, return_ids=False, **options)
        return index.retrieve(tokens, k=limit, show_progress=False)[0][0].tolist()

    return search


def with_tantivy(texts):
    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="en_stem")
    index = tantivy.Index(schema.add_integer_field("position", stored=True).build())
    writer = index.writer()
    for position, text in enumerate(texts):
        writer.add_document(tantivy.Document(text=text, position=position))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(question, limit):
        hits = searcher.search(index.parse_query(" ".join(_terms(question)), ["text"]), limit, count=False).hits
        return [searcher.doc(address)["position"][0] for _, address in hits]

    return search


def with_fts5(texts):
    database = sqlite3.connect(":memory:")
    database.execute("create virtual table passages using fts5(text, tokenize=porter)")
    database.executemany("insert into passages values (?)", ((text,) for text in texts))

    def search(question, limit):
        query = " OR ".join(f'"{word}"' for word in _terms(question))
        rows = database.execute("select rowid, text from passages(?) order by rank limit ?", [query, limit])
        return [row[0] - 1 for row in rows]

    return search


PEERS = {"bm25s": with_bm25s, "tantivy": with_tantivy, "SQLite FTS5": with_fts5}
