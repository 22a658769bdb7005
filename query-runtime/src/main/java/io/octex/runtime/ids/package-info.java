/** The users' ids of loaded rows, and which of them a search may return, as a bit for each. */
package io.octex.runtime.ids;
