package io.octex.cli;

import io.octex.format.storage.Storage;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Option;

/** Where the index is. */
final class IndexOption {
  @Option(
      names = "--index",
      required = true,
      paramLabel = "URI",
      description = "The index: a folder on any Hadoop file system.")
  String location;

  Storage storage() throws IOException {
    return new Storage(location, new Configuration());
  }
}
