package io.octex.builder.join;

import io.octex.format.storage.Locations;
import io.octex.lattice.data.InvalidInputException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A new folder of Parquet files. It is written under a hidden name beside its place and then
 * renamed, so that a failed join leaves no output and two joins never mix theirs.
 */
final class JoinOutput implements Closeable {
  private final Configuration hadoop;
  private final FileSystem fileSystem;
  private final Path target;
  private final Path staged;

  JoinOutput(String location, Configuration hadoop) throws IOException {
    this.hadoop = hadoop;
    Locations.refuseCredentials(location);
    try {
      fileSystem = new Path(location).getFileSystem(hadoop);
      target = fileSystem.makeQualified(new Path(location));
    } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
      throw new InvalidInputException(
          "'" + location + "' is not a usable output: " + e.getMessage(), e);
    }
    InvalidInputException.check(!target.isRoot(), "the output must be a folder below " + target);
    staged = new Path(target.getParent(), ".octex-" + UUID.randomUUID() + ".tmp");
    requireVacant();
    requireWritable();
  }

  /** Writes the rows, whose number is known once Spark has computed them. */
  void write(Dataset<Row> rows, LongSupplier count) throws IOException {
    // S3 renames a folder file by file, so _SUCCESS is written only after the rename.
    rows.write()
        .option("mapreduce.fileoutputcommitter.marksuccessfuljobs", false)
        .parquet(staged.toString());
    Set<String> own = names(staged);
    requireRows(own, count.getAsLong());
    requireVacant();
    fileSystem.delete(target, false);
    if (!fileSystem.rename(staged, target)) {
      throw new IOException("cannot rename " + staged + " to " + target);
    }
    // If another writer made the target just now, our files have landed inside its folder, and must
    // be taken out again.
    if (!names(target).equals(own)) {
      fileSystem.delete(new Path(target, staged.getName()), true);
      for (String name : own) {
        fileSystem.delete(new Path(target, name), false);
      }
      throw taken();
    }
    fileSystem.create(new Path(target, "_SUCCESS")).close();
  }

  /** Removes what a failure left. */
  @Override
  public void close() throws IOException {
    fileSystem.delete(staged, true);
  }

  /** Spark reports success even if its tasks wrote to disks that the driver does not see. */
  private void requireRows(Set<String> names, long expected) throws IOException {
    long found = 0;
    for (String name : names) {
      if (name.endsWith(".parquet")) {
        Path file = new Path(staged, name);
        try (ParquetFileReader footer =
            ParquetFileReader.open(
                HadoopInputFile.fromPath(file, hadoop),
                HadoopReadOptions.builder(hadoop, file).build())) {
          found += footer.getRecordCount();
        }
      }
    }
    if (found != expected) {
      throw new IOException(
          "the hits of "
              + found
              + " of "
              + expected
              + " queries reached "
              + target.getParent()
              + "; the output must be on storage that the driver and all executors share");
    }
  }

  private Set<String> names(Path folder) throws IOException {
    return Arrays.stream(fileSystem.listStatus(folder))
        .map(file -> file.getPath().getName())
        .collect(Collectors.toSet());
  }

  private void requireWritable() throws IOException {
    String advice =
        "cannot write to "
            + target.getParent()
            + "; check that it is a folder, and its permissions";
    boolean made;
    try {
      made = fileSystem.mkdirs(staged);
    } catch (IOException e) {
      throw new IOException(advice + " (" + e.getMessage() + ")", e);
    }
    if (!made) {
      throw new IOException(advice);
    }
    fileSystem.delete(staged, true);
  }

  private void requireVacant() throws IOException {
    if (fileSystem.exists(target)
        && (!fileSystem.getFileStatus(target).isDirectory()
            || fileSystem.listStatusIterator(target).hasNext())) {
      throw taken();
    }
  }

  private InvalidInputException taken() {
    return new InvalidInputException(
        "the output " + target + " exists already; remove it, or name a new folder");
  }
}
