package dev.weir.connectors.provider;

import dev.weir.model.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A kind of failure, as it shows in an error's codes and in its prose. */
enum Sign {
    OVERFLOW(
            Outcome.CONTEXT_OVERFLOW,
            "context(length|window|size)exceeded|exceedcontextsize|requesttoolarge|prompttoolong|tokenslimitreached",
            "\\bexceed\\w*\\b.{0,60}\\bcontext (length|window|size|limit)",
            "\\bcontext (length|window|size|limit)\\b.{0,40}\\b(exceed|overflow|is only|is full|too small)",
            "\\bmax(imum)? (context|prompt|input|sequence|model) (length|size|window)",
            "\\b(longer|larger|greater|more) than\\b.{0,40}\\b(context|model) (length|window|size)",
            "\\b(prompt|inputs?|messages|conversation|request|context)( length| size| body)? (is |are |was )?too (long|large|big)",
            "\\b(prompt|inputs?|messages|conversation)\\b.{0,60}\\b(exceed\\w*|over|above|longer than|more than)\\b.{0,60}\\b(tokens?|context)\\b",
            "\\b(prompt|inputs?) (tokens?|length)\\b.{0,60}(\\bexceed|must be <|should be \\[)",
            "\\b(prompt|inputs?) must have (less|fewer) than \\d+ tokens",
            "\\b(too (long|large) for|not fit( in| into)?) (the |this )?(model|context)",
            "\\btoo many (input |prompt |total text )(tokens|bytes)|exceeded model token limit",
            "\\breduce the length of the (messages|prompt|input)"),
    REFUSAL(
            Outcome.SAFETY_REFUSAL,
            "contentfilter|policyviolation|contentpolicy|moderation|guardrail|datainspectionfailed|^refusal$|^(bio|cyber)policy$",
            "\\b(content|usage|safety)( management| filtering| moderation)? (polic(y|ies)|filters?|system|guidelines)\\b",
            "\\bcontent exists risk|\\bprompt injection|\\bjailbreak|\\bfor safety reasons",
            "\\b(was|been|is|were) flagged|\\bflagged (as|by|for)|\\brequires moderation",
            "\\b(blocked|rejected|filtered)\\b.{0,40}\\b(guardrail|moderation|safety|content)",
            "\\b(inappropriate|unsafe|harmful|prohibited|sensitive) content"),
    BAD_TOOL_CALL(
            Outcome.INVALID_TOOL_CALL,
            "toolusefailed",
            "\\b(error parsing|(failed|unable) to parse) (the )?(tool|function) call",
            "\\btool call validation failed|\\bfailed to call a function"),
    BAD_OUTPUT(Outcome.INVALID_OUTPUT, "jsonvalidatefailed|outputparsefailed", "\\bfailed to (generate|validate) json"),
    IN_FLIGHT_BUDGET(Outcome.RATE_LIMIT, "inflightbudget", "\\bin-flight requests"),
    NO_FUNDS(
            Outcome.QUOTA,
            "insufficient(user)?(quota|balance|credit|fund)|creditbalance|spend(ing)?limit|usagelimit|^billing|budgetexceeded"
                    + "|paymentrequired|exceededcurrentquota|arrearage",
            "\\b(insufficient|not enough|out of|no( remaining| more)?) (account |prepaid )?(credits?|balance|funds|quota)\\b",
            "\\b(credits?|balance|funds)\\b.{0,30}\\b(too low|depleted|exhausted|used up|run out|exceeded|insufficient)",
            "\\b(used|exhausted|depleted)\\b.{0,30}\\bcredits\\b|doesn't have any credits",
            "\\b(spend|spending|usage|billing|credit)( hard)? (limit|cap|threshold)s?\\b",
            "\\bkey limit exceeded|(?<!thinking |reasoning |token )\\bbudget (has been )?exceeded"),
    BAD_KEY(
            Outcome.AUTH,
            "apikey(invalid|expired)|invalidapikey|authenticationerror|unauthenticated",
            "\\b(invalid|incorrect|missing|expired|wrong|no) (x-)?api[ _-]?key",
            "\\bapi[ _-]?key\\b.{0,20}\\b(not valid|invalid|expired|missing|not found|revoked|incorrect)"),
    NO_MODEL(
            Outcome.MODEL_UNAVAILABLE,
            "model(notfound|decommissioned|deprecated|notavailable|notsupported|retired)|deploymentnotfound|(invalid|unknown|unavailable)model$",
            "\\bmodel:? (\\S+ )?(does not exist|not exist|(is |was )?not found|(has been|was|is) (decommissioned|deprecated|retired|removed))",
            "\\bmodel (\\S+ )?is no longer (available|supported)",
            "\\b(invalid|unknown|no such) model\\b|\\bnot a valid model"),
    /** A fault in one field. The message then echoes the caller's text, and its words prove nothing. */
    BAD_FIELD(
            Outcome.BAD_REQUEST,
            "(above|below)(max|min)|(unknown|unsupported|missingrequired)parameter|invalidtype|unsupportedvalue|invalidjsonschema"
                    + "|invalidfunctionparameters",
            "^(invalid schema|invalid json payload|unknown (field|name|parameter)|unrecognized request argument)",
            "\\bextra inputs are not permitted",
            // An output cap that no prompt, however short, would make acceptable.
            "^(?!.*\\b(inputs?|prompt|messages)\\b).*\\bmax_?(completion_|output_?)?tokens\\b");

    private final Outcome outcome;
    private final Pattern code;
    private final Pattern wording;

    Sign(Outcome outcome, String codes, String... wordings) {
        this.outcome = outcome;
        this.code = Pattern.compile(codes);
        this.wording = Pattern.compile(String.join("|", wordings), Pattern.DOTALL);
    }

    /** The outcome of the first candidate that shows. Any code comes before all prose. */
    static Optional<Outcome> first(ErrorReport report, Sign... candidates) {
        List<String> codes = report.codes();
        String prose = report.prose();
        return Stream.concat(
                        Stream.of(candidates).filter(sign -> codes.stream().anyMatch(sign.code.asPredicate())),
                        Stream.of(candidates)
                                .filter(sign -> sign.wording.matcher(prose).find()))
                .findFirst()
                .map(sign -> sign.outcome);
    }
}
