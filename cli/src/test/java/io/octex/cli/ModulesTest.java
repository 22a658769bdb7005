package io.octex.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each module may use. */
class ModulesTest {
  private static final List<String> ANYWHERE =
      List.of("java..", "com.sun.management..", "org.jspecify..", "io.octex.lattice..");

  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("io.octex");

  @ParameterizedTest
  @CsvSource({
    "lattice, org.ejml jdk.incubator.vector",
    "hadoop, org.apache.hadoop",
    "format, io.octex.hadoop org.apache.arrow com.fasterxml.jackson org.apache.hadoop",
    "gpu, jcuda",
    "s3, org.apache.hadoop",
    "runtime, io.octex.format io.octex.gpu org.apache.hadoop.conf"
  })
  void aLibraryUsesOnlyWhatItMay(String module, String allowed) {
    Stream<String> own =
        Stream.concat(Stream.of("io.octex." + module), Arrays.stream(allowed.split(" ", -1)))
            .map(name -> name + "..");
    classes()
        .that()
        .resideInAPackage("io.octex." + module + "..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(Stream.concat(ANYWHERE.stream(), own).toArray(String[]::new))
        .check(SOURCE);
  }

  @ParameterizedTest
  @CsvSource({
    "lattice, java.nio.file java.net",
    "files, org.apache.spark scala io.octex.format io.octex.gpu io.octex.runtime io.octex.builder io.octex.cli",
    "builder, io.octex.cli picocli",
    "join, io.octex.cli picocli",
    "wire, io.netty org.apache.spark io.octex.server io.octex.builder io.octex.cli",
    "python, io.netty picocli io.octex.server io.octex.cli",
    "server, org.apache.spark picocli io.octex.builder io.octex.cli",
    "cli.bench, org.apache.spark io.octex.builder"
  })
  void aModuleKeepsAwayFrom(String module, String forbidden) {
    noClasses()
        .that()
        .resideInAPackage("io.octex." + module + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Arrays.stream(forbidden.split(" ", -1)).map(name -> name + "..").toArray(String[]::new))
        .check(SOURCE);
  }

  /** A module's root package counts as a package of its own. */
  @Test
  void noPackagesDependOnEachOtherInACircle() {
    slices().matching("io.octex.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void everyPackageSaysWhatItHolds() throws IOException {
    for (String name : SOURCE.stream().map(JavaClass::getPackageName).distinct().toList()) {
      try (Stream<Path> modules = Files.list(Path.of(".."))) {
        String file = "src/main/java/" + name.replace('.', '/') + "/package-info.java";
        assertThat(modules).as(file).anyMatch(module -> Files.exists(module.resolve(file)));
      }
    }
  }

  /** Hadoop's own ways return a cached client, whatever settings they are given. */
  @Test
  void onlyOneClassOpensFileSystems() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.octex.hadoop")
        .should()
        .callMethod(org.apache.hadoop.fs.Path.class, "getFileSystem", Configuration.class)
        .orShould()
        .callMethod(FileSystem.class, "get", URI.class, Configuration.class)
        .orShould()
        .callMethod(FileSystem.class, "get", Configuration.class)
        .check(SOURCE);
  }

  @Test
  void onlyTheThinLayerCallsJcuda() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.octex.gpu.cuda")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jcuda..")
        .check(SOURCE);
  }
}
