"""index FOLDER TEXTS: indexes lines of url, title, headings and text, and prints the seconds.
search FOLDER QUERIES ROUNDS: finds the top ten for each line of kind and words, and prints the last round's microseconds.
"""
import sys
import time

from tantivy import Document, Filter, Index, Query, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

BOOSTS = {"title": 3.0, "headings": 2.0, "text": 1.0}
FIELDS = list(BOOSTS)


def open_index(folder):
    schema = SchemaBuilder().add_bytes_field("url", stored=True)
    for field in FIELDS:
        schema.add_text_field(field, stored=True, tokenizer_name="english")
    index = Index(schema.build(), path=folder)
    # Its own en_stem, and the stop words that Lucene drops too.
    analyzer = TextAnalyzerBuilder(Tokenizer.simple())
    for step in (Filter.remove_long(40), Filter.lowercase(), Filter.stopword("english"), Filter.stemmer("english")):
        analyzer = analyzer.filter(step)
    index.register_tokenizer("english", analyzer.build())
    return index


def index_texts(index, texts_path):
    started = time.perf_counter()
    writer = index.writer(heap_size=256 * 2**20)
    for line in open(texts_path, encoding="utf-8", newline="\n"):
        url, *texts = line.rstrip("\n").split("\t")
        page = Document()
        page.add_bytes("url", url.encode())
        for field, text in zip(FIELDS, texts):
            page.add_text(field, text)
        writer.add_document(page)
    writer.commit()
    writer.wait_merging_threads()
    print(time.perf_counter() - started)


def query_text(kind, words):
    """The same queries as Lucene gets: all the words, or the phrase, must be in one field."""
    if kind == "phrase":
        return f'"{words}"'
    if kind == "any":
        return words
    return " ".join("(%s)" % " ".join(f"+{field}:{word}" for word in words.split()) for field in FIELDS)


def parse(index, text):
    try:
        return index.parse_query(text, FIELDS, BOOSTS)
    except ValueError as error:
        # This is how it refuses a query of stop words alone.
        if "Only excluding terms" not in str(error):
            raise
        return Query.empty_query()


def search(index, queries_path, rounds):
    searcher = index.searcher()
    queries = [query_text(*line.rstrip("\n").split("\t")) for line in open(queries_path, encoding="utf-8")]
    for _ in range(int(rounds)):
        times = []
        for text in queries:
            started = time.perf_counter_ns()
            # Counting the matches would turn off its pruning.
            searcher.search(parse(index, text), 10, count=False)
            times.append((time.perf_counter_ns() - started) / 1e3)
    print(*times, sep="\n")


job, folder, *operands = sys.argv[1:]
{"index": index_texts, "search": search}[job](open_index(folder), *operands)
