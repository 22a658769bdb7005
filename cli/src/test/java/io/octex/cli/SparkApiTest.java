package io.octex.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.octex.builder.spark.SparkInternals;
import org.junit.jupiter.api.Test;

/**
 * Spark's private API may change in any release, so one class holds all uses of it, apart from the
 * SQL function.
 */
class SparkApiTest {
  private static final String[] PUBLIC_PACKAGES = {
    "org.apache.spark.api.java..",
    "org.apache.spark.broadcast",
    "org.apache.spark.resource",
    "org.apache.spark.sql",
    "org.apache.spark.sql.types"
  };

  /** These share their packages with private classes. */
  private static final String PUBLIC_CLASSES =
      String.join(
          "|",
          "HashPartitioner",
          "SparkConf",
          "SparkContext",
          "SparkException",
          "SparkJobInfo",
          "SparkStageInfo",
          "SparkStatusTracker",
          "TaskContext",
          "storage.StorageLevel",
          "util.CollectionAccumulator",
          "util.LongAccumulator",
          "util.SerializableConfiguration",
          "util.TaskCompletionListener");

  @Test
  void onlySparkInternalsUsesThePrivateApi() {
    noClasses()
        .that(not(belongToAnyOf(SparkInternals.class)))
        .and()
        .resideOutsideOfPackages("io.octex.builder.sql", "io.octex.join.sql")
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.apache.spark..")
                .and(not(resideInAnyPackage(PUBLIC_PACKAGES)))
                .and(not(nameMatching("org.apache.spark.(" + PUBLIC_CLASSES + ")"))))
        .check(
            new ClassFileImporter()
                .withImportOption(location -> !location.contains("test-classes"))
                .importPackages(
                    "io.octex.builder", "io.octex.join", "io.octex.python", "io.octex.cli"));
  }
}
