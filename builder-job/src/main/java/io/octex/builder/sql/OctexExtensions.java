package io.octex.builder.sql;

import io.octex.join.sql.SearchPlan;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Adds {@code octex_search} to the sessions whose {@code spark.sql.extensions} names this class.
 */
public final class OctexExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    SearchPlan.register(extensions);
    return BoxedUnit.UNIT;
  }
}
