package io.octex.cli;

import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/** A Spark job that leaves the table {@code docs} in the Hive metastore. */
public final class HiveTable {
  private HiveTable() {}

  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark = SparkSession.builder().enableHiveSupport().getOrCreate()) {
      spark.sql(
          "create table docs stored as parquet as"
              + " select id, array(float(id), 1f) as embedding from range(8)");
    }
  }
}
