/**
 * One class for each command. A command checks its flags, calls a library and prints the result; a
 * new one is also listed in {@code Octex}.
 */
package io.octex.cli.command;
