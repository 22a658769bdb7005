/**
 * Groups of flags that several commands share, as picocli mixins. Each turns its flags into the
 * options of a library.
 */
package io.octex.cli.option;
