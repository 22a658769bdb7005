package io.octex.format.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Costs;
import io.octex.lattice.calibrate.Margin;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Effort;

/** How a calibration is stored, in a manifest or in a file of its own. */
public final class CalibrationJson {
  private CalibrationJson() {}

  public static ObjectNode write(Calibration calibration) {
    ObjectNode json =
        JsonFiles.object()
            .put("source", calibration.source().name())
            .put("queries", calibration.queries());
    json.putArray("points")
        .addAll(calibration.points().stream().map(CalibrationJson::write).toList());
    return json;
  }

  public static Calibration read(JsonNode json) {
    return new Calibration(
        Calibration.Source.valueOf(json.required("source").asText()),
        json.required("queries").asInt(),
        JsonFiles.list(
            json,
            "points",
            point -> point(point, point.required("cost").asDouble(), effort(point))));
  }

  /** Format 1 stored efforts without a safety margin or a cost, so both are added here. */
  static Calibration readFormat1(JsonNode json, Metric metric, Costs costs, int shards) {
    return new Calibration(
        Calibration.Source.UNKNOWN,
        json.required("queries").asInt(),
        JsonFiles.list(
            json,
            "points",
            point -> {
              Effort stored = effort(point);
              double cost =
                  stored.exact() ? 0 : shards * costs.walk(stored, stored.pool(), stored.rerank());
              return point(
                  point, cost, Margin.addTo(stored, point.required("target").asDouble(), metric));
            }));
  }

  private static ObjectNode write(Calibration.Point point) {
    ObjectNode json =
        JsonFiles.object()
            .put("k", point.k())
            .put("target", point.target())
            .put("recall", point.recall())
            .put("cost", point.cost());
    Effort effort = point.effort();
    json.putObject("effort")
        .put("read", effort.read())
        .put("starts", effort.starts())
        .put("waves", effort.waves())
        .put("anchor", effort.anchor())
        .put("slack", effort.slack())
        .put("pool", effort.pool())
        .put("rerank", effort.rerank())
        .put("rerankSlack", effort.rerankSlack())
        .put("fullVectors", effort.fullVectors());
    return json;
  }

  private static Calibration.Point point(JsonNode json, double cost, Effort effort) {
    return new Calibration.Point(
        json.required("k").asInt(),
        json.required("target").asDouble(),
        json.required("recall").asDouble(),
        cost,
        effort);
  }

  private static Effort effort(JsonNode point) {
    JsonNode json = point.required("effort");
    return new Effort(
        json.required("read").asInt(),
        json.required("starts").asInt(),
        json.required("waves").asInt(),
        json.required("anchor").asInt(),
        json.required("slack").floatValue(),
        json.required("pool").asInt(),
        json.required("rerank").asInt(),
        json.path("rerankSlack").floatValue(),
        json.path("fullVectors").asBoolean());
  }
}
