/**
 * Lets a build that was killed go on where it stopped. Each finished step leaves a receipt that
 * names its files, and a rerun skips the steps whose files are intact.
 */
package io.octex.format.resume;
