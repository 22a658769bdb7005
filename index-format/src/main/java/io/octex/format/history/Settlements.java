package io.octex.format.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.Manifest;
import io.octex.format.json.JsonFiles;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The files in which the runs of one build say which upserts they settle. A run writes its own
 * before the manifest, so a finished build never lacks it. A commit names the one in force.
 */
public record Settlements(BuildFiles files) {
  static final Pattern NAME = Calibrations.NAME;

  /** What the build's last run found, which a promotion puts in force. */
  public Optional<String> latest() throws IOException {
    return files.storage().list(folder(), NAME).stream()
        .map(Storage.Entry::name)
        .max(Comparator.naturalOrder());
  }

  /** That of the build's last commit or, if it was never live, the latest. */
  public Optional<String> inForce() throws IOException {
    Commits commits = new Commits(files.storage());
    Optional<Commits.Name> last =
        commits.names().stream().filter(name -> name.build().equals(files.build())).findFirst();
    return last.isPresent() ? commits.read(last.get()).settlement() : latest();
  }

  public <T> T read(String name, Function<JsonNode, T> parser) throws IOException {
    String path = folder() + "/" + name;
    return JsonFiles.parse(
        files.storage().describe(path), files.storage().readUnchecked(path), parser);
  }

  /** Returns the name of the new file. */
  public String write(ObjectNode fields) throws IOException {
    long sequence = 1 + latest().map(name -> Long.parseLong(name.split("-", 2)[0])).orElse(0L);
    String name = String.format(Locale.ROOT, "%010d-%s.json", sequence, Heartbeat.token());
    ObjectNode json = JsonFiles.object().put("format", Manifest.FORMAT).put("build", files.build());
    JsonFiles.write(files.storage(), folder() + "/" + name, json.setAll(fields));
    return name;
  }

  private String folder() {
    return files.folder() + "/settlements";
  }
}
