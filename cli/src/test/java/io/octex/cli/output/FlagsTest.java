package io.octex.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.cli.Octex;
import io.octex.lattice.data.OptionName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FlagsTest {
  @ParameterizedTest
  @EnumSource
  void everyOptionBecomesAFlagThatSomeCommandHas(OptionName option) {
    String flag = Messages.withFlags(option.toString()).split(" ", -1)[0];
    assertThat(Octex.commandLine().getSubcommands().values())
        .anyMatch(command -> command.getCommandSpec().optionsMap().containsKey(flag));
  }

  @Test
  void aNameThatStartsAnotherDoesNotCutItShort() {
    assertThat(
            Messages.withFlags("use " + OptionName.ID_COLUMN + " or " + OptionName.ROW_POSITIONS))
        .isEqualTo("use --id-column or --id-column \"\"");
  }
}
