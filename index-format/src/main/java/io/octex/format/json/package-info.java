/**
 * The JSON files of an index, each of which carries its own checksum. Stored fields are spelled out
 * here, apart from the types that the engines use, so that those can change.
 */
package io.octex.format.json;
