/**
 * Defaults that let Hadoop's S3A open {@code s3a://} locations with the jars that OctEx ships. They
 * take effect in any program that has this jar, and a user's own settings override them.
 */
package io.octex.s3;
