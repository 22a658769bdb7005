package io.octex.join.sql;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** A call in Spark's logical plan. Spark finds its constructor by reflection, so it is public. */
@SuppressWarnings({"serial", "unchecked"}) // Of Scala's collections, and of its bridge methods.
public final class SearchPlan extends LogicalPlan implements MultiInstanceRelation, Serializable {
  private static final long serialVersionUID = 1;

  private final FunctionCall call;
  private final Seq<Attribute> output;
  private final LogicalPlan queries;

  public SearchPlan(FunctionCall call, Seq<Attribute> output, LogicalPlan queries) {
    this.call = call;
    this.output = output;
    this.queries = queries;
  }

  /** Adds the function to a session. */
  public static void register(SparkSessionExtensions extensions) {
    Function1<Seq<Expression>, LogicalPlan> function = SearchPlan::plan;
    ExpressionInfo info = new ExpressionInfo(SearchPlan.class.getName(), FunctionCall.NAME);
    extensions.injectTableFunction(
        new Tuple3<>(new FunctionIdentifier(FunctionCall.NAME), info, function));
    extensions.injectPlannerStrategy(session -> new Strategy());
  }

  /**
   * The queries become the plan's child. Left as an argument, Spark would call the function for
   * each of their rows.
   */
  private static LogicalPlan plan(Seq<Expression> expressions) {
    SparkSession session = SparkSession.active();
    SqlArguments arguments = new SqlArguments(session, CollectionConverters.asJava(expressions));
    LogicalPlan queries = arguments.queries();
    return of(FunctionCall.of(session, arguments, queries.schema()), queries);
  }

  private static SearchPlan of(FunctionCall call, LogicalPlan queries) {
    List<Attribute> output =
        List.copyOf(CollectionConverters.asJava(DataTypeUtils.toAttributes(call.schema())));
    return new SearchPlan(call, CollectionConverters.asScala(output).toSeq(), queries);
  }

  /** Columns of its own for each use, so that the hits can be joined with themselves. */
  @Override
  public LogicalPlan newInstance() {
    return of(call, queries);
  }

  /** The call knows the queries' columns by their places, so Spark must keep all of them. */
  @Override
  public AttributeSet references() {
    return queries.outputSet();
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Seq<LogicalPlan> children() {
    return CollectionConverters.asScala(List.of(queries)).toSeq();
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new SearchPlan(call, output, children.head());
  }

  @Override
  public String nodeName() {
    return "OctexSearch";
  }

  @Override
  public int productArity() {
    return parts().size();
  }

  @Override
  public Object productElement(int index) {
    return parts().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof SearchPlan;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SearchPlan plan && parts().equals(plan.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  /** The constructor's arguments, from which Spark copies a plan as it does a Scala case class. */
  private List<Object> parts() {
    return List.of(call, output, queries);
  }

  private static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      List<SparkPlan> plans =
          plan instanceof SearchPlan search
              ? List.of(new SearchExec(search.call, search.output(), planLater(search.queries)))
              : List.of();
      return CollectionConverters.asScala(plans).toSeq();
    }
  }
}
