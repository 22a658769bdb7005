package io.octex.files.hits;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HitsWriterTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"new/hits.jsonl", "hits.ndjson", "hits.json"})
  void writesOneLineOfJsonForEachQuery(String name) throws IOException {
    Path target = folder.resolve(name);
    commitSample(target);
    assertThat(Files.readString(target))
        .isEqualTo(
            """
        {"query":"a \\"b\\"","ids":[18446744073709551615,7],"distances":[0.5,2.0]}
        {"query":"é","ids":[],"distances":[]}
        """);
  }

  @Test
  void writesOneParquetRowForEachQuery() throws IOException {
    Path target = folder.resolve("hits.parquet");
    commitSample(target);
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(target))) {
      MessageType schema = reader.getFileMetaData().getSchema();
      assertThat(schema.getType("ids", "list", "element").getLogicalTypeAnnotation())
          .isEqualTo(LogicalTypeAnnotation.intType(64, false));
      assertThat(reader.getRecordCount()).isEqualTo(2);
      RecordReader<Group> rows =
          new ColumnIOFactory()
              .getColumnIO(schema)
              .getRecordReader(reader.readNextRowGroup(), new GroupRecordConverter(schema));
      assertThat(rows.read().toString())
          .isEqualToNormalizingWhitespace(
              "query: a \"b\" ids list element: -1 list element: 7 distances list element: 0.5 list element: 2.0");
      assertThat(rows.read().toString()).isEqualToNormalizingWhitespace("query: é ids distances");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hits.jsonl", "hits [1] 12:30.parquet"})
  void replacesTheTargetOnlyOnCommit(String name) throws IOException {
    Path target = Files.writeString(folder.resolve(name), "old");
    try (HitsWriter writer = create(target)) {
      writeSample(writer);
    }
    assertThat(target).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly(name);

    commitSample(target);
    assertThat(Files.size(target)).isGreaterThan(100);
    assertThat(folder.toFile().list()).containsExactly(name);
  }

  @Test
  void refusesATargetThatCannotBeAFile() throws IOException {
    assertRefused(() -> create(folder), folder.toString(), "not a folder");
    Path file = Files.createFile(folder.resolve("file"));
    assertRefused(() -> create(file.resolve("hits.jsonl")), "hits.jsonl", "a file is in the place");
  }

  private static HitsWriter create(Path target) throws IOException {
    return HitsWriter.create(target.toString(), IdType.STRING, IdType.UINT64, HADOOP);
  }

  private static void commitSample(Path target) throws IOException {
    try (HitsWriter writer = create(target)) {
      writeSample(writer);
      writer.commit();
    }
  }

  private static void writeSample(HitsWriter writer) throws IOException {
    long[] found = {-1, 7};
    writer.write(
        query("a \"b\""), new Hits(new int[] {0, 2}, IdType.UINT64, found, new double[] {0.5, 2}));
    writer.write(query("é"), new Hits(new int[] {0, 0}, IdType.UINT64, new long[0], new double[0]));
  }

  private static Ids query(String id) {
    Ids ids = new Ids(IdType.STRING);
    ids.add(id);
    return ids;
  }
}
