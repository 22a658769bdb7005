package io.octex.builder.sql;

import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/**
 * Adds {@code octex_search} to the sessions whose {@code spark.sql.extensions} names this class.
 */
public final class OctexExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    Function1<Seq<Expression>, LogicalPlan> function = OctexExtensions::plan;
    extensions.injectTableFunction(
        new Tuple3<>(
            new FunctionIdentifier(FunctionCall.NAME),
            new ExpressionInfo(OctexExtensions.class.getName(), FunctionCall.NAME),
            function));
    extensions.injectPlannerStrategy(session -> new Strategy());
    return BoxedUnit.UNIT;
  }

  /**
   * The queries become the plan's child. Left as an argument, Spark would call the function for
   * each of their rows.
   */
  private static LogicalPlan plan(Seq<Expression> expressions) {
    SparkSession session = SparkSession.active();
    Arguments arguments = new Arguments(session, CollectionConverters.asJava(expressions));
    LogicalPlan queries = arguments.queries();
    return SearchPlan.of(FunctionCall.of(session, arguments, queries.schema()), queries);
  }

  private static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      List<SparkPlan> plans =
          plan instanceof SearchPlan search
              ? List.of(new SearchExec(search.call(), search.output(), planLater(search.queries())))
              : List.of();
      return CollectionConverters.asScala(plans).toSeq();
    }
  }
}
