package dev.weir.app.ops;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.ledger.Execution;
import dev.weir.ledger.Step;
import java.util.List;

/** One execution, and all that happened to it on its way. */
public record Story(@JsonUnwrapped Execution execution, List<Step> steps) {}
