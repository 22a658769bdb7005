package io.octex.files.formats;

import io.octex.files.formats.arrow.ArrowFormat;
import io.octex.files.formats.csv.CsvFormat;
import io.octex.files.formats.hdf5.Hdf5Format;
import io.octex.files.formats.json.JsonFormat;
import io.octex.files.formats.matrix.BigAnnFormat;
import io.octex.files.formats.matrix.BinFormat;
import io.octex.files.formats.matrix.NpyFormat;
import io.octex.files.formats.matrix.VecsFormat;
import io.octex.files.formats.parquet.ParquetFormat;
import io.octex.files.io.DataFile;
import io.octex.files.io.Location;
import io.octex.files.io.OpenFile;
import io.octex.files.spi.Format;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Every format that is read. A file's name says which it has, unless it has no extension. */
public final class Formats {
  private static final String AS_TABLE =
      "; save it as Parquet, or make it a Spark table and use " + OptionName.TABLE;

  private static final Format PARQUET = new ParquetFormat();
  private static final String ARROW_STREAM_START = "\u00ff".repeat(4);

  private static final List<Format> ALL =
      Stream.<Format[]>of(
              new Format[] {
                PARQUET,
                new ArrowFormat(),
                new JsonFormat(),
                new CsvFormat(),
                new NpyFormat(),
                new Hdf5Format()
              },
              VecsFormat.values(),
              BigAnnFormat.values(),
              new Format[] {new BinFormat()})
          .flatMap(Stream::of)
          .toList();

  private Formats() {}

  public static Optional<Format> find(DataFile file, Configuration hadoop) throws IOException {
    Location name = file.location();
    // Hive, Athena and Trino write Parquet without an extension, and the Python package Arrow.
    // A file under an unknown extension, such as .tmp, may be a stray copy, so it is not opened.
    if (!name.path().getName().contains(".")) {
      String head = head(file, hadoop);
      return head.startsWith(ARROW_STREAM_START)
          ? Optional.of(new ArrowFormat())
          : Optional.of(PARQUET).filter(parquet -> head.startsWith(ParquetFormat.MAGIC));
    }
    return ALL.stream().filter(format -> format.matches(name)).findFirst();
  }

  public static Format of(DataFile file, Configuration hadoop) throws IOException {
    Optional<Format> format = find(file, hadoop);
    if (format.isEmpty()) {
      throw unknown(file.location(), head(file, hadoop));
    }
    return format.get();
  }

  private static String head(DataFile file, Configuration hadoop) throws IOException {
    return OpenFile.read(file, "data", hadoop, OpenFile::head);
  }

  private static InvalidInputException unknown(Location file, String head) {
    List<String> usual = ALL.stream().map(format -> format.extensions().get(0)).toList();
    return file.invalid(
        adviceOnUnsupported(file, head)
            .orElse("unknown file extension; expected one of " + String.join(", ", usual)));
  }

  /** One line for the user, if the name or the first bytes show what the file is. */
  private static Optional<String> adviceOnUnsupported(Location file, String head) {
    if (file.hasExtension(".npz")) {
      return Optional.of(
          "this is a NumPy archive, which is not read; unzip it and give the vectors' .npy file");
    }
    if (file.hasExtension(".safetensors")) {
      return Optional.of(
          "this is a safetensors file, which is not read; load the tensor and save it as .npy with numpy.save");
    }
    if (file.hasExtension(".orc") || (head.startsWith("ORC") && head.contains("\0"))) {
      return Optional.of("this is ORC, which is not read" + AS_TABLE);
    }
    if (file.hasExtension(".avro") || head.startsWith("Obj\1")) {
      return Optional.of("this is Avro, which is not read" + AS_TABLE);
    }
    if (head.startsWith(ParquetFormat.MAGIC)) {
      return Optional.of("this is Parquet under an unknown extension; end its name in .parquet");
    }
    return BinFormat.adviceOnWordVectors(head);
  }
}
