package io.octex.format.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

/**
 * The files in which the runs of one build say which upserts they settle. A run writes its own
 * before the manifest, so a finished build never lacks it. A commit names the one in force.
 */
public record Settlements(BuildFiles files) {
  /** What the build's last run found, which a promotion puts in force. */
  public Optional<String> latest() throws IOException {
    return stored().latest();
  }

  /** That of the build's last commit or, if it was never live, the latest. */
  public Optional<String> inForce() throws IOException {
    Commits commits = new Commits(files.storage());
    Optional<Commits.Name> last =
        commits.names().stream().filter(name -> name.build().equals(files.build())).findFirst();
    return last.isPresent() ? commits.read(last.get()).settlement() : latest();
  }

  public <T> T read(String name, Function<JsonNode, T> parser) throws IOException {
    return stored().read(name, parser);
  }

  /** Returns the name of the new file. */
  public String write(ObjectNode fields) throws IOException {
    return stored().write(fields);
  }

  private NumberedFiles stored() {
    return new NumberedFiles(files, "settlements");
  }
}
