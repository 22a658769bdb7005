package io.octex.cli.option;

import io.octex.format.storage.Storage;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Option;

/** Where the index is. */
public final class IndexOption {
  @Option(
      names = "--index",
      required = true,
      paramLabel = "URI",
      description = "The index: a folder on any Hadoop file system.")
  public String location;

  public Storage storage() throws IOException {
    return new Storage(location, new Configuration());
  }
}
