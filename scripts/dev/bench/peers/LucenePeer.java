// index FOLDER TEXTS: indexes lines of url, title, headings and text, and prints the seconds.
// search FOLDER QUERIES ROUNDS: finds the top ten for each line of kind and words, and prints the last round's microseconds.
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.QueryBuilder;

public class LucenePeer {
  static final String[] FIELDS = {"title", "headings", "text"};
  static final float[] BOOSTS = {3, 2, 1};
  static final Analyzer ANALYZER = new EnglishAnalyzer();

  public static void main(String[] args) throws IOException {
    Directory directory = FSDirectory.open(Path.of(args[1]));
    if (args[0].equals("index")) index(directory, Path.of(args[2]));
    else search(directory, Path.of(args[2]), Integer.parseInt(args[3]));
  }

  static void index(Directory directory, Path texts) throws IOException {
    long startedAt = System.nanoTime();
    var config = new IndexWriterConfig(ANALYZER).setRAMBufferSizeMB(256);
    try (var writer = new IndexWriter(directory, config); var reader = Files.newBufferedReader(texts)) {
      for (String line; (line = reader.readLine()) != null; ) {
        String[] cells = line.split("\t", -1);
        var page = new Document();
        page.add(new StoredField("url", cells[0]));
        for (int field = 0; field < FIELDS.length; field++) page.add(new TextField(FIELDS[field], cells[field + 1], Field.Store.YES));
        writer.addDocument(page);
      }
    }
    System.out.println((System.nanoTime() - startedAt) / 1e9);
  }

  static void search(Directory directory, Path queries, int rounds) throws IOException {
    var searcher = new IndexSearcher(DirectoryReader.open(directory));
    searcher.setQueryCache(null);
    var builder = new QueryBuilder(ANALYZER);
    for (int round = 1; round <= rounds; round++) {
      for (String line : Files.readAllLines(queries)) {
        String[] cells = line.split("\t");
        long startedAt = System.nanoTime();
        searcher.search(query(builder, cells[0], cells[1]), 10);
        long nanoseconds = System.nanoTime() - startedAt;
        if (round == rounds) System.out.println(nanoseconds / 1e3);
      }
    }
  }

  static Query query(QueryBuilder builder, String kind, String words) {
    var anyField = new BooleanQuery.Builder();
    var occur = kind.equals("all") ? BooleanClause.Occur.MUST : BooleanClause.Occur.SHOULD;
    for (int field = 0; field < FIELDS.length; field++) {
      Query part = kind.equals("phrase") ? builder.createPhraseQuery(FIELDS[field], words) : builder.createBooleanQuery(FIELDS[field], words, occur);
      if (part != null) anyField.add(new BoostQuery(part, BOOSTS[field]), BooleanClause.Occur.SHOULD);
    }
    return anyField.build();
  }
}
