package io.octex.format.resume;

import io.octex.format.IndexException;
import io.octex.format.StoredFile;
import io.octex.format.json.JsonFiles;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The record of a build's finished steps, by which a rerun resumes. The manifest replaces it. */
public record Receipts(BuildFiles files) {
  private static final String FOLDER = "receipts";
  private static final String EXTENSION = ".json";

  public void write(String step, Receipt receipt) throws IOException {
    JsonFiles.write(files.storage(), path(step), receipt);
  }

  /** The steps that have a receipt, whether or not it is intact. */
  public List<String> steps() throws IOException {
    return files.storage().list(FOLDER, Pattern.compile(prefix() + "[a-z0-9-]+\\.json")).stream()
        .map(Storage.Entry::name)
        .map(name -> name.substring(prefix().length(), name.length() - EXTENSION.length()))
        .toList();
  }

  /** The step's receipt, if both it and the files that it names are as they were written. */
  public Optional<Receipt> readIfIntact(String step) throws IOException {
    Storage storage = files.storage();
    try {
      Receipt receipt =
          JsonFiles.read(path(step), storage.readUnchecked(path(step)), Receipt.class);
      for (StoredFile file : receipt.files()) {
        if (storage.fault(file).isPresent()) {
          return Optional.empty();
        }
      }
      return Optional.of(receipt);
    } catch (IndexException e) {
      return Optional.empty();
    }
  }

  public void clear() throws IOException {
    for (String step : steps()) {
      files.storage().delete(path(step));
    }
  }

  private String prefix() {
    return files.build() + "-";
  }

  private String path(String step) {
    return FOLDER + "/" + prefix() + step + EXTENSION;
  }
}
