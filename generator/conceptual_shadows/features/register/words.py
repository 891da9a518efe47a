"""English words of high and low register. The lists are model-labelled."""

_FORMAL = """
    accordingly acquisition adequate adhere aforementioned alleviate allocate ameliorate
    approximately ascertain assistance attain cognizant commence commensurate comprehend comprise
    concerning concur consequently constitute construe deficiency delineate demonstrate denote
    designate determine diminish disclose discontinue disseminate endeavor enumerate erroneous
    establish exemplify expedite expenditure facilitate feasible furthermore hence henceforth
    impede implement inadvertently indicate initiate inquire insufficient moreover necessitate
    nevertheless notify notwithstanding numerous obtain paramount pertain pertinent possess
    preclude predominantly preliminary prerequisite principally procure prohibit promulgate
    provision pursuant rectify regarding reimburse relinquish remuneration requisite reside retain
    solicit stipulate subsequent substantial substantiate supersede terminate thereby therefore
    transmit undertake utilize verify whereas whereby
"""
_INFORMAL = """
    awesome bloke bonkers booze bro buck buddy bummer bunch chat cheesy chick chill chum comfy cool
    cop cranky crazy creepy cute dad dodgy dorky dude dumb dunno folks freak fun funky geek gig
    gimme goof goofy gonna gosh gotta grab granny gross grumpy guy hang hassle heck hello hey huh
    jerk kid kinda lame loads lousy mate mess mom nah neat nerd nifty nope nuts okay oops pal
    phony pretty quid rad scary silly sloppy snooze sorta stuff super telly thingy tons totally
    tummy ugh veggie wacky wanna weird whack whoa wimp wow yay yeah yep yikes yuck yummy zillion
"""
FORMAL = tuple(_FORMAL.split())
INFORMAL = tuple(_INFORMAL.split())
