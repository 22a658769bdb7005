package io.octex.join.sql;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** A call in Spark's physical plan. Spark finds its constructor by reflection, so it is public. */
@SuppressWarnings({"serial", "unchecked"}) // Of Scala's collections, and of its bridge methods.
public final class SearchExec extends SparkPlan {
  private static final long serialVersionUID = 1;

  private final FunctionCall call;
  private final Seq<Attribute> output;
  private final SparkPlan queries;

  public SearchExec(FunctionCall call, Seq<Attribute> output, SparkPlan queries) {
    this.call = call;
    this.output = output;
    this.queries = queries;
  }

  /** Spark calls this only to run the query, so to explain one starts no job. */
  @Override
  public RDD<InternalRow> doExecute() {
    Dataset<Row> rows = session().internalCreateDataFrame(queries.execute(), call.queries(), false);
    try {
      return call.run(rows).queryExecution().toRdd();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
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
  public Seq<SparkPlan> children() {
    return CollectionConverters.asScala(List.of(queries)).toSeq();
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new SearchExec(call, output, children.head());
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
    return other instanceof SearchExec;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SearchExec plan && parts().equals(plan.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  /** The constructor's arguments, from which Spark copies a plan as it does a Scala case class. */
  private List<Object> parts() {
    return List.of(call, output, queries);
  }
}
