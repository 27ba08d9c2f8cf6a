"""The everyday words that may stand beside any answer, with their forms in -s, -ed and -ing.

Add a word only if it cannot deny an answer, doubt it or change it, wherever it stands. So `out`
and `bit` are not here, because of "12 is out" and "12 and a bit".
"""

_WORDS = """
ability able abscissa absolutely acc accept access according accordingly account accumulate
accumulation accuracy accurate accurately achieve acquire across act action activity actual actually
adapt address adelie adequate adjacent adjusted adopt advantage affect afterwards again age
aggregate agree agreement aim algebra algebraic algebraically algorithm align alignment alike
allocate allocation allow alone along alpha already altitude altogether among amongst amount
anaconda analyse analysis analytic analytically analyze angle animal answer any anyway apart
apartment appear appearance append applicable application apply approach appropriate approximate
arbitrary area argument arithmetic around arrangement array arrive arrow ask aspect assemble assess
assessment assign assignment associate association asymptotic asymptotically attach attain attend
attribute automatically available average avg away awesome axes axis background balance ballot base
baseline basic basically basis bathroom bayes beak bear become bedroom been beforehand began begin
beginning behave behavior behaviour behold being belong benchmark bend benefit bessel beta bias
biggest bill binary bird bisect bits bivariate blob blocks board body book border borrow bought
boundary box bracket brain branch breadth brief bring broad brought bs bucket budget build built
bundle buy calculate calculation calculator call came can candidate capacity capture car care carry
cartesian case casio cast catch categorical category caught cell celsius center centimeter
centimetre central centralise centre centroid century certain certainly chain chance chapter
character characterise characteristic chart chebyshev check chief child children chinstrap choose
chose circle circular circumference circumstance cite city claim clarify class classic classical
classification classifier classify classroom clean cleaner cleanest cleanly clear clearly clock
closed closely closeness closest cloud clump cluster cm code coefficient coincide colab collapse
collect collection collective collinear colony color colour column combination combine come
comfortably command comment commit common commonest commonly communicate compact comparable
competition compile complete completely complex complexity complicated component compose composition
compress compression comprise computation computational compute computer concentrate concentration
concept concern conclude conclusion concrete condition conditional conduct confidence confident
configuration confirm connect connection consensus consequence consequently conserve consider
considerably consist consistent consistently console constant constantly constitute constraint
construct consult contain content contest context continue continuous contribute contribution
control convenient convention conventional converge convergence convert convex coord coordinate cope
copy core corner corrected correctly correlate correlation correspond count country course cov
covariance covary cover coverage create credit criteria criterion critical crucial crunch cubic
cumulative current currently curse curve customer cut cutoff cutting cycle data datapoint dataset
date datum day deadline deadlock deal decade decent decide decimal decision decisive declare decode
decompose decomposition decorrelate deduce deem deep deepest default define definite definition
definitive degree deliver delta demand demonstrate denominator denote dense density depict depth
derivation derive descent describe description design designate desired desmos destination detail
detect determinant determine deterministic dev develop deviation diagonal diagonalisation
diagonalise diagonally diagram diameter dictate did differ difference different differently digit
dim dimension dimensional dimensionality dimensionless direct direction directly discover discrete
discuss dispersion displacement display dissimilar dist distance distant distinct distinctive
distinguish distribute distribution divider dividing divisor do document dollar domain dominant
dominate dot draw drawn drive duration during each earliest earn easier easiest easily easy edge
effect effective effectively efficiency efficient effort eg eig eigen eigendecomposition eigenpair
eigenspace eigenvalue eigenvector eigval elaborate elect element elementary ellipse elongated
embedding emerge emphasise empirical empirically employ enable enclose encode encounter end endless
endpoint energy engage enjoy ensure entail enter entire entirely entity entropy entry enumerate
environment epsilon equal equality equally equate equation equilibrium equivalent err error
essential essentially establish estimate estimation estimator euclid euclidean euro evaluate
evaluation even evenly event eventually every everybody everyone everywhere evidence evident
evidently exact exam examination examine example excel excellent exclusively execute exercise
exhibit exist expand expect expectation experience experiment experimental experimentally explain
explanation explicit explicitly explore export expose express expression extend extent extract
extrapolation eye face fact factorisation factorise fair fallen family famous farthest fashion fast
faster fastest favorite favour favourite feasible feature feel feet felt fetch fewest field figure
file fill filter final finally find fine finger finish finite first fit fitted fitting fix flagged
flat flew flexibility flexible flipper flow flower flown fly foci focus follow foot form formal
formally format formation formula formulae formulate fought found foundation frame framework freedom
frequency frequent frequently full fully function fundamental furthermore furthest game gamma gap
gather gaussian gave general generalisation generalise generally generate generation generic gentoo
geogebra geometric geometrically geometry get getting gini give given global go goal golden gone
good got govern grab grade gradient gradually gram graph graphically great greatest greatly grew
grid ground group grow grown guarantee guide guideline habit had halfway hand handle handout handy
happen happy hat having he head hear heard heaviest heavily heavy hed height held help helpful
henceforth her hes heuristic hi highest highlight highly hint his histogram history hold holdout
home homework homogeneity homogeneous honestly hood horizontal horizontally hour house how hrs
hyperparameter hyperplane hypotenuse hypotheses idea ideal identical identify identity illustrate
illustration image immediate immediately impact implement implementation imply import important
improve improvement impurity inch include income incorporate indeed independent independently index
indicate indication indicator indices individual individually induce inequality inertia inevitable
inevitably infer infinite infinity influence inform information informative inherent inherit initial
initialise inner input insert insight inspect inspection install instance instantly instruction
integer integrate intend intercept interesting intermediate internal interpolate interpolation
interpret interpretation intersect intersection interval into intrinsic introduce intuition
intuitive intuitively investigate involve ipython irrational irreducible irrelevant island isolate
isotropic itd item iterate iteration itll itself ive job join joint jointly journey judge judgement
judgment jump jupyter justify keep kelvin kept kernel key kg kilogram kilometer kilometre km kmeans
knew knn know knowledge known ks lab label labelled labelling lambda land language laptop largest
last latest law layer layout lead leader leaf leakage learn learnt leaves lecture lecturer led
leftover leg legitimate length lent lesson let level lhs library lies life lifetime lightest
likeliest likelihood likewise limit linalg line linear linearly link list listen liter litre live
load local locate location logic logical logically long longest longterm look lookup loop love
lowest lying machine made magnitude main maintain major make manage manhattan manner manually map
mapped mapping mark marker mass match material math mathematical mathematically matlab matrices
matrix matter maxima maximise mean meaningful meant meanwhile measure measurement mechanism median
meet member memorisation memorise memory mention merge message met meter method metre metric mg
middle midpoint mile millimeter millimetre millisecond mimic mind minima minimise minkowski mins
minute misclassification misclassify mislabelled missed misses mistakes mixed mixture ml mm mode
model modelling moderate mol moment money monitor month moreover morning most move movement mse mu
mutual myself name namely narrow narrowest narrowly native nats natural naturally nature nearby
nearest nearness neat neatest neatly necessarily necessary need neighbor neighborhood neighbour
neighbourhood neighbourly network neutral new newest nice nicely nicest night nn nns node noise
noiseless noisy nominate nonetheless nonlinear noon norm normalisation normalise normaliser normally
notation note notebook notice noticeably notion now num number numerator numeric numerical
numerically numpy object objective obs observation observe obtain obvious obviously occasion occupy
occur occurred occurrence offer official often ok okay old oldest omega once ones onto open operate
operation opinion opt optima optimal optimise optimum order ordinary ordinate organise orient
orientation origin original originate orthonormal our ourselves outcome outer output outright
overall overfit overfitted overfitting overlap oversmooth overwhelm own package page pair pairwise
pandas paper parabola paragraph parameter parametric parent participant particular partition partner
paste path patient pattern pay pc pca peak peer pen pence pencil penguin people percent percentile
perfect perfectly perform performance perimeter period permit persist person personally perspective
phase phat phi pick picture pin pipeline pivot pixel place plain plainly plan plane plant plateau
play player plot plotted plotting plug plugged plugging plurality point polynomial pool pop popular
population position positive positively possess posterior pound practical practice practise precise
precisely pred predictor prefer preferable preference preferred prepare preprocessing presence
present preserve pretty prevail price primary principal principle print priority prob probabilistic
probability probable problem procedure proceed process produce product professor profile program
progress project projection promise proof proper properly property proportion proportional propose
protect prove provide pts pure purely purer purest purity purpose put putting pythagoras pythagorean
python pytorch quadrant quadratic qualify quality quantify quantity quartile query question quick
quickly quite quiz quotient radian radii radius ran random randomly randomness rank rapidly rate
ratio rational raw reach read ready real realise realistic reality rearrange reason reasonable
reassign recalculate recall receive recent recentre recheck recipe reckon recognise recommend
recompute reconstruct reconstruction record recover rectangle redo redundant refer referred regard
regardless region regress regression regressor regular reinforce relate relation relationship
relative relevant reliable relocate rely remain remember remind remote remoteness render reorder
repetition replicate reply report represent representation representative reproduce request require
requirement rerun res rescale research resemble reserve reside residual resolution resolve respect
respective respectively respond response responsibility result resultant retain retrieve return
reuse reveal review revision rewrite rho rhs rightly risen rmse robust role room root round route
routine row rss rule ruler run running runtime safe safer safest said salary same sample sat
satisfactory satisfy say scalar scale scaler scan scanned scatter scenario scheme school scikit
scipy scope score screen script sd sds search seconds secs section secure see seek seen segment
select selection send sense sensible sent sentence separate separately separation separator sequence
series serve session set setting settle setup shallow shallowest shape share sharp sharpest she
sheet shift shook shorten shortest show shown side sigma signal significance significant
significantly signify similarity similarly simple simpler simplest simplification simplify simply
simulate simulation single singular sit situated situation size sketch sklearn slide slope slot slow
slowly smallest smooth smoothest smoothly snap software sol solely solid soln solution solve sorted
sorting sought sound source space span spanned spanning sparse spatial speak special species
specific specifically specify specimen spectrum speed spent sphere spherical spit split splitting
spoke spoken spot spotted spread spreadsheet sse stabilise stability stable stablest stage staircase
stalemate stand standard standardisation standardise start state statement static statistic
statistical statistically stats status stay std stddev stdev steadily steady steepest step stepped
stepping stick still stood store story straight straightforward strategy street strength stretched
strict strictly strong stronger strongest strongly structural structure student study stuff stump
style subject submit submitted subsequent subset subspace substantially substitute substitution
subtotal subtree succeed success successful successfully such suffice sufficient suggest suit
suitable sum summarise summary summation summed summing supervised supervisor supply support surd
sure surely surface surround survive svd swamp sweep sweet switch symbol symmetric symmetry system
systematic table tabulate tag tagged tail take taken talk tallest tally target task tau taught teach
teacher team technical technically technique tell temperature template tend tendency term terminal
test text textbook thanks thatll their them themselves then theorem theoretical theoretically theory
thereby therein theres these theta they theyre thin thing those thought thresh threshold throughout
tick tidy tie tiebreak tight tightest time today together told took tool topic total totally touch
town trace track tradeoff traditional train transfer transferred transform transformation translate
travel treat tree trend trial triangle trivial trivially truly trust truth try tune tuple turn tutor
tutorial type typical typically ultimately unaffected unanimous unanimously unavoidable unbalanced
unbiased uncentred unchanged uncorrelated underfit underfitted underfitting undergo underlying
undersmoothing understand understood undisputed undoubtedly uneven unfold uniform uniformity
uniformly uninformative unique uniquely unit universal university unlabeled unlabelled unnormalised
unrelated unrounded unscaled unseen unsorted unsplit unstandardised unsupervised untouched
unweighted update upload upon us usage use useful user usual usually utilise utility val valid
validate validation value vanish var variability variable variance variation variety vary vec vector
verdict verify version vertex vertical vertically vertices via victor victorious victory video view
viewpoint visible vision visit visual visualise visually viz volume vote voter vs vscode walk
walkthrough want warrant watch way website wed week weigh weight well went weve what whatever
whenever where whereas whereby wherever whether whichever while whiten who whole whom whose why wide
widest width win wind window wing winning wolfram word work workings worksheet world worth wrap
write written wrote xbar xs yard ybar yeah year yep yhat yield yo you youd youll young youngest
youre yourself yr yrs ys zone zscore
"""
KNOWN = frozenset(_WORDS.split())
