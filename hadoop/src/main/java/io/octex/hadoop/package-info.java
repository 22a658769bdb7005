/** Opens Hadoop's file systems, for indexes and for users' files alike. */
package io.octex.hadoop;
