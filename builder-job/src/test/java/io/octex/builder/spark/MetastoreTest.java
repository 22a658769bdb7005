package io.octex.builder.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.SparkConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetastoreTest {
  @ParameterizedTest
  @CsvSource({
    "spark.hadoop.hive.metastore.uris, true",
    "spark.hive.metastore.client.factory.class, true",
    "spark.sql.hive.metastore.version, true",
    "spark.hadoop.javax.jdo.option.ConnectionURL, true",
    "spark.sql.catalog.lake.type, false"
  })
  void aSettingOfHiveOrGlueShowsThatThereIsOne(String setting, boolean expected) {
    assertThat(Sessions.hasMetastore(new SparkConf(false).set(setting, "any"))).isEqualTo(expected);
  }
}
