package io.octex.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.history.Lease;
import io.octex.format.history.Version;
import io.octex.format.history.VersionSwitch;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.format.tables.IdsFile;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.ElementType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** An index whose builds are a few bytes each, for tests of its history. */
public record FakeIndex(Path folder) {
  public Storage storage() throws IOException {
    return new Storage(folder.toString(), new Configuration());
  }

  public Storage storageOn(Class<? extends FileSystem> fileSystem) throws IOException {
    return new Storage(folder.toString(), using(fileSystem));
  }

  public static Configuration using(Class<? extends FileSystem> fileSystem) {
    Configuration hadoop = new Configuration();
    hadoop.setClass("fs.file.impl", fileSystem, FileSystem.class);
    hadoop.setBoolean("fs.file.impl.disable.cache", true);
    return hadoop;
  }

  /** Leaves a build as a writer does that is killed after its first file. */
  public void begin(String build) throws IOException {
    storage()
        .write(
            "builds/" + build + "/model.arrow",
            out -> IdsFile.write(out, build, new Ids(IdType.INT64)));
  }

  /** Leaves a build as a writer does that may not publish it. */
  public void hold(String build) throws IOException {
    try (Lease unused = claim(build)) {
      store(build);
    }
  }

  public Version store(String build) throws IOException {
    return Version.write(storage(), manifest(build, file(build, "model.arrow")));
  }

  public Manifest manifest(String build, StoredFile model) throws IOException {
    Manifest.ShardFiles shard =
        new Manifest.ShardFiles(
            1,
            List.of(
                new PartFiles(
                    file(build, "shard-000/sketches-00000.arrow"),
                    file(build, "shard-000/vectors-00000.arrow"),
                    file(build, "shard-000/ids-00000.arrow"),
                    Map.of("price", file(build, "shard-000/column-00-00000.arrow")))),
            file(build, "shard-000/lists.arrow"),
            file(build, "shard-000/neighbors.arrow"),
            file(build, "shard-000/landmarks.arrow"));
    return new Manifest(
        Manifest.FORMAT,
        build,
        "label",
        1,
        0,
        4,
        Metric.L2,
        IdType.INT64,
        false,
        "00",
        ElementType.UINT8,
        Tuning.AUTOMATIC.assume(4, 1),
        0.99,
        new Calibration(Calibration.Source.ROWS, 0, List.of()),
        model,
        List.of(shard),
        List.of(new Column("price", ColumnType.DOUBLE)));
  }

  public StoredFile file(String build, String name) throws IOException {
    return storage().write("builds/" + build + "/" + name, out -> out.write(name.getBytes(UTF_8)));
  }

  public void publish(String... builds) throws IOException {
    for (String build : builds) {
      store(build);
      assertThat(VersionSwitch.promote(storage(), build)).isTrue();
    }
  }

  public Lease claim(String build) throws IOException {
    Lease lease = Lease.take(storage());
    lease.claim(new BuildFiles(storage(), build));
    return lease;
  }

  public String live() throws IOException {
    return Version.live(storage()).manifest().build();
  }

  public List<Path> files(String under) throws IOException {
    try (Stream<Path> paths = Files.walk(folder.resolve(under))) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Makes files look as if they were last written two days ago. */
  public void age(String under) throws IOException {
    for (Path file : files(under)) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(2))));
    }
  }
}
