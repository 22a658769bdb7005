/**
 * What the command line does with a stored build without serving it: calibrating it again, and
 * loading it for a benchmark. These are not users' API.
 */
package io.octex.runtime.tools;
