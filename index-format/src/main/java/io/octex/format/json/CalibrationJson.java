package io.octex.format.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.lattice.calibrate.Calibration;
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
        Calibration.Source.valueOf(json.path("source").asText(Calibration.Source.UNKNOWN.name())),
        json.required("queries").asInt(),
        JsonFiles.list(json, "points", CalibrationJson::point));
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
        .put("landmarkSlack", effort.landmarkSlack())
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

  private static Calibration.Point point(JsonNode json) {
    return new Calibration.Point(
        json.required("k").asInt(),
        json.required("target").asDouble(),
        json.required("recall").asDouble(),
        json.path("cost").asDouble(),
        effort(json.required("effort")));
  }

  private static Effort effort(JsonNode json) {
    return new Effort(
        json.path("landmarkSlack").floatValue(),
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
