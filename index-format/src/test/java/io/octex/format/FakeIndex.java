package io.octex.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.IdType;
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
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** An index whose builds are a few bytes each, for tests of its history. */
record FakeIndex(Path folder) {
  Storage storage() throws IOException {
    return new Storage(folder.toString(), new Configuration());
  }

  Storage storageOn(Class<? extends FileSystem> fileSystem) throws IOException {
    return new Storage(folder.toString(), using(fileSystem));
  }

  static Configuration using(Class<? extends FileSystem> fileSystem) {
    Configuration hadoop = new Configuration();
    hadoop.setClass("fs.file.impl", fileSystem, FileSystem.class);
    hadoop.setBoolean("fs.file.impl.disable.cache", true);
    return hadoop;
  }

  /** Leaves a build as a writer does that is killed after its first file. */
  void begin(String build) throws IOException {
    storage()
        .write(
            "builds/" + build + "/model.arrow",
            out -> {
              try (ArrowOutput arrow =
                  new ArrowOutput(out, build, Fields.plain("id", Fields.of(IdType.INT64)))) {
                arrow.finish();
              }
            });
  }

  /** Leaves a build as a writer does that may not publish it. */
  void hold(String build) throws IOException {
    try (Lease unused = claim(build)) {
      store(build);
    }
  }

  Version store(String build) throws IOException {
    return Version.write(storage(), manifest(build, file(build, "model.arrow")));
  }

  Manifest manifest(String build, StoredFile model) throws IOException {
    Manifest.ShardFiles shard =
        new Manifest.ShardFiles(
            1,
            List.of(
                new PartFiles(
                    file(build, "shard-000/sketches-00000.arrow"),
                    file(build, "shard-000/vectors-00000.arrow"),
                    file(build, "shard-000/ids-00000.arrow"))),
            file(build, "shard-000/lists.arrow"),
            file(build, "shard-000/neighbors.arrow"));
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
        List.of(shard));
  }

  StoredFile file(String build, String name) throws IOException {
    return storage().write("builds/" + build + "/" + name, out -> out.write(name.getBytes(UTF_8)));
  }

  void publish(String... builds) throws IOException {
    for (String build : builds) {
      store(build);
      assertThat(Switches.promote(storage(), build)).isTrue();
    }
  }

  Lease claim(String build) throws IOException {
    Lease lease = Lease.take(storage());
    lease.claim(new BuildFiles(storage(), build));
    return lease;
  }

  String live() throws IOException {
    return Version.live(storage()).manifest().build();
  }

  List<Path> files(String under) throws IOException {
    try (Stream<Path> paths = Files.walk(folder.resolve(under))) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Makes files look as if they were last written two days ago. */
  void age(String under) throws IOException {
    for (Path file : files(under)) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(2))));
    }
  }
}
