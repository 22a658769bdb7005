/**
 * The stages of a build, one class each. {@link io.octex.builder.stage.BuildPipeline} runs them in
 * order, so a new stage gets a class here and a line there.
 */
package io.octex.builder.stage;
