/** The log and the deletes as one build sees them, and the difference between two such states. */
package io.octex.format.view;
