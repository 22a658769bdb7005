/**
 * The way of a call from users' vectors to their hits. A {@link io.octex.runtime.search.Dispatcher}
 * cuts it into batches, merges small calls that wait at the same time, and runs each batch on a
 * searcher, which holds the engines' working memory.
 */
package io.octex.runtime.search;
