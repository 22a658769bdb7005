package io.octex.files.io;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeFlat;
import static io.octex.files.TestFiles.writeText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.files.GroundTruth;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.files.hits.HitsBlock;
import io.octex.files.hits.HitsLayout;
import io.octex.files.hits.HitsWriter;
import io.octex.files.ids.IdFiles;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StorageFaultsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"team; */*.fbin", "team; **/a.fbin", "team; {x/a,y/b}.fbin", "data; ?/a.*"})
  void aGlobNeedsNoAccessAboveItsFixedPrefix(String name, String glob) throws IOException {
    Path granted = folder.resolve(name);
    writeFlat(granted.resolve("x/a.fbin"), 1, 7);
    Configuration hadoop = using(OnePrefix.class);
    hadoop.set(OnePrefix.GRANTED, granted.toString());

    VectorInput input = VectorFiles.open(granted + "/" + glob, Columns.AUTOMATIC, hadoop);
    assertThat(read(input).values()).containsExactly(7);
    assertRefused(
        () -> VectorFiles.open(granted + "/gone/*", Columns.AUTOMATIC, hadoop), "no such file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.parquet", "a.hdf5", "a.jsonl", "a.ivecs", "a.txt"})
  void namesAGitLfsPointer(String name) throws IOException {
    Path file =
        writeText(
            folder.resolve(name),
            "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a21\nsize 12345\n");
    if (name.endsWith(".txt")) {
      assertRefused(() -> IdFiles.read(file.toString(), IdType.STRING, HADOOP), "Git LFS pointer");
    } else {
      assertRefused(() -> open(file), name, "Git LFS pointer", "git lfs pull");
    }
    assertRefused(() -> GroundTruth.read(file.toString(), HADOOP), "Git LFS pointer");
  }

  @ParameterizedTest
  @CsvSource({"hits.jsonl, 1", "hits.jsonl, 5000", "hits.parquet, 1", "hits.parquet, 5000"})
  void namesAFullDiskAndKeepsTheOldHits(String name, int queries) throws IOException {
    Path target = writeText(folder.resolve(name), "old");
    Ids ids = new Ids(IdType.INT64);
    for (int query = 0; query < queries; query++) {
      ids.add(query);
    }
    Hits none = new Hits(new int[queries + 1], IdType.INT64, new long[0], new double[0]);

    assertThatThrownBy(
            () -> {
              try (HitsWriter writer =
                  HitsWriter.create(
                      target.toString(),
                      new HitsLayout(IdType.INT64, IdType.INT64, List.of()),
                      using(FullDisk.class))) {
                writer.write(new HitsBlock(ids, none, Map.of()));
                writer.commit();
              }
            })
        .isInstanceOf(IOException.class)
        .hasMessage("cannot write to " + target + ": No space left on device");
    assertThat(target).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly(name);
  }

  private static Configuration using(Class<? extends FileSystem> fileSystem) {
    Configuration hadoop = new Configuration();
    hadoop.setClass("fs.file.impl", fileSystem, FileSystem.class);
    hadoop.setBoolean("fs.file.impl.disable.cache", true);
    return hadoop;
  }

  /** Denies all that lies outside one folder, as an S3 policy can. */
  static final class OnePrefix extends RawLocalFileSystem {
    static final String GRANTED = "test.granted";

    @Override
    public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
      return super.getFileStatus(checked(path));
    }

    @Override
    public FileStatus[] listStatus(org.apache.hadoop.fs.Path path) throws IOException {
      return super.listStatus(checked(path));
    }

    private org.apache.hadoop.fs.Path checked(org.apache.hadoop.fs.Path path) throws IOException {
      if (!path.toUri().getPath().startsWith(getConf().get(GRANTED))) {
        throw new AccessDeniedException(path.toString());
      }
      return path;
    }
  }

  /** Takes a few bytes of each file, and then fails as Hadoop's local file system does. */
  static final class FullDisk extends RawLocalFileSystem {
    @Override
    public FSDataOutputStream create(org.apache.hadoop.fs.Path path) throws IOException {
      OutputStream full =
          new FilterOutputStream(super.create(path)) {
            private int room = 10;

            @Override
            public void write(int value) {
              if (--room < 0) {
                throw noSpace();
              }
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
              for (int i = 0; i < length; i++) {
                write(bytes[offset + i]);
              }
            }
          };
      return new FSDataOutputStream(full, null);
    }

    private static FSError noSpace() {
      try {
        var constructor = FSError.class.getDeclaredConstructor(Throwable.class);
        constructor.setAccessible(true);
        return constructor.newInstance(new IOException("No space left on device"));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("Hadoop's FSError has changed", e);
      }
    }
  }
}
