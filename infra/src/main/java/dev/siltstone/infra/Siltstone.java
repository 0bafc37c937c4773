package dev.siltstone.infra;

import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.Selection;
import dev.siltstone.config.Settings;
import dev.siltstone.journal.StatePaths;
import dev.siltstone.lake.GlobCheck;
import dev.siltstone.statemachine.Workflow;
import dev.siltstone.statemachine.WorkflowProps;
import dev.siltstone.workflow.RedirectMonitor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.Tags;
import software.amazon.awscdk.services.cloudwatch.Alarm;
import software.amazon.awscdk.services.ec2.ISecurityGroup;
import software.amazon.awscdk.services.ec2.ISubnet;
import software.amazon.awscdk.services.ec2.IVpc;
import software.amazon.awscdk.services.iam.IGrantable;
import software.amazon.awscdk.services.iam.IManagedPolicy;
import software.amazon.awscdk.services.iam.IRole;
import software.amazon.awscdk.services.iam.PermissionsBoundary;
import software.amazon.awscdk.services.kms.IKey;
import software.amazon.awscdk.services.lambda.Code;
import software.amazon.awscdk.services.lambda.IFunction;
import software.amazon.awscdk.services.s3.IBucket;
import software.amazon.awscdk.services.sns.ITopic;
import software.amazon.awscdk.services.stepfunctions.IStateMachine;
import software.amazon.awscdk.services.stepfunctions.StateMachine;
import software.constructs.Construct;

/**
 * Everything that one lake needs: the workflow, its functions, roles and logs, the state bucket, the schedule, the
 * alarms and a dashboard.
 *
 * <pre>{@code Siltstone.Builder.create(this, "Siltstone").lake(bucket, "dms").build();}</pre>
 */
public final class Siltstone extends Construct {
    private final StateMachine stateMachine;
    private final BucketPrefix state;
    private final RolePolicies policies;
    private final List<FunctionRole> roles;
    private final ResourcePolicies otherSide;
    private final ITopic alarmTopic;
    private final List<Alarm> alarms;

    private Siltstone(Construct scope, String id, Builder props) {
        super(scope, id);
        // Without this flag, access logs would need ACLs.
        getNode().setContext("@aws-cdk/aws-s3:serverAccessLogsUseBucketPolicy", true);
        ResolvedProps resolved = new ResolvedProps(this, props);
        DataLocations data = resolved.data();
        Optional<BucketPrefix> given = resolved.state();
        LakeConfig config = resolved.config();
        // What the first run would refuse is refused now.
        GlobCheck.refuseUris(config);
        config.autoInterval().ifPresent(interval -> Selection.DAILY.asAuto().requireAllowedBy(config));

        Optional<IKey> stateKey =
                resolved.stateKey().or(() -> given.map(folder -> folder.bucket().getEncryptionKey()));
        state = given.orElseGet(() -> new BucketPrefix(StateBucket.create(this, stateKey.orElse(null)), ""));
        List<String> stateKeys = resolved.withWriteKeys(
                stateKey.map(key -> List.of(key.getKeyArn()))
                        .orElse(given.isPresent() ? BucketPrefix.ANY_KEY : List.of()),
                folder -> folder.contains(state.location()) || state.location().contains(folder));
        policies = new RolePolicies(
                data, state, resolved.lakeKeys(), stateKeys, config.glueDatabases(), config.usesCatalogSwap());

        LogGroups logs = resolved.logs();
        LambdaFunctions functions =
                new LambdaFunctions(this, resolved.code(), logs, resolved.network(), deployment(), config.settings());
        WorkflowProps workflow = new WorkflowProps(
                functions.create(policies),
                state.bucket(),
                state.prefix(),
                config.settings().toJson(),
                logs.forWorkflow());
        stateMachine = new Workflow(this, "Workflow", workflow).stateMachine();
        policies.workflow().forEach(stateMachine::addToRolePolicy);
        logs.keyRights().forEach(stateMachine::addToRolePolicy);
        NagSuppressionRules.noTracing(stateMachine);
        NagSuppressionRules.wildcardResources(
                stateMachine,
                "Child executions and runs' files are named as they are made, the CDK adds each function's versions, and log delivery takes no resource.");

        Schedules.create(this, stateMachine, config);
        alarmTopic = resolved.alarmTopic();
        List<StreamIngestion> streams = StreamIngestion.create(this, config, resolved.lakeKeys(), functions);
        Optional<IFunction> monitor = data.lake()
                .filter(lake -> config.usesCatalogSwap())
                .map(lake -> {
                    IFunction function = functions.light("Watch", "RedirectMonitor", policies.redirectMonitor());
                    Schedules.redirectMonitor(
                            this, function, new RedirectMonitor.Request(state.location(), lake.location()));
                    return function;
                });
        roles = functions.roles();
        otherSide = new ResourcePolicies(roles);
        alarms = Monitoring.create(this, deployment(), alarmTopic, stateMachine, config, streams, monitor);
        resolved.permissionsBoundary().ifPresent(PermissionsBoundary.of(this)::apply);
        config.deploy().tags().forEach(tag -> Tags.of(this).add(tag.key(), tag.value()));
    }

    public IStateMachine stateMachine() {
        return stateMachine;
    }

    /** The {@code s3://} URI of the backups, journals and reports. */
    public String stateLocation() {
        return state.location().text();
    }

    /** The {@code s3://} URI of the side copies, to which the catalog swap redirects partitions. */
    public String sideLocation() {
        return state.location().resolve(StatePaths.SIDE).text();
    }

    /** Lets a principal that queries the tables read the side copies of them all, and nothing else of the state. */
    public void grantReadSideCopies(IGrantable reader) {
        policies.reader().forEach(reader.getGrantPrincipal()::addToPrincipalPolicy);
    }

    /** Each function's role by the function's name, and the state machine's as {@code Workflow}. */
    public Map<String, IRole> roles() {
        Map<String, IRole> named = new LinkedHashMap<>();
        roles.forEach(role -> named.put(role.function(), role.role()));
        named.put("Workflow", stateMachine.getRole());
        return named;
    }

    /** By the name of each bucket that holds data, the statements that its policy needs if another account owns it. */
    public Map<String, String> bucketPolicyStatements() {
        Map<String, String> statements = new LinkedHashMap<>();
        policies.data()
                .all()
                .forEach(folder -> statements.computeIfAbsent(
                        folder.bucket().getBucketName(), name -> otherSide.forBucket(folder.bucket())));
        return statements;
    }

    /** The statements that the policy of each of the lake's KMS keys needs, unless it trusts this account's IAM. */
    public String keyPolicyStatements() {
        return otherSide.forKeys(policies.lakeKeys());
    }

    public ITopic alarmTopic() {
        return alarmTopic;
    }

    public List<Alarm> alarms() {
        return alarms;
    }

    RolePolicies policies() {
        return policies;
    }

    /** The stack's name and the path within it, which tells this construct's metrics from any other's. */
    private String deployment() {
        Stack stack = Stack.of(this);
        String path = getNode().getPath().substring(stack.getNode().getPath().length());
        return stack.getStackName() + (path.equals("/Default") ? "" : path);
    }

    /** The props. Only the lake is needed, or else settings with a landing. One that is left out is taken from the settings, if they have it. */
    public static final class Builder {
        private final Construct scope;
        private final String id;
        Settings settings = Settings.DEFAULT;

        @Nullable
        BucketPrefix lake;

        @Nullable
        BucketPrefix state;

        @Nullable
        BucketPrefix output;

        List<IKey> lakeKeys = List.of();

        @Nullable
        IKey stateKey;

        @Nullable
        IKey logKey;

        @Nullable
        IKey alarmKey;

        @Nullable
        ITopic alarmTopic;

        @Nullable
        IManagedPolicy permissionsBoundary;

        @Nullable
        IVpc vpc;

        List<ISubnet> subnets = List.of();
        List<ISecurityGroup> securityGroups = List.of();

        @Nullable
        Code code;

        private Builder(Construct scope, String id) {
            this.scope = scope;
            this.id = id;
        }

        public static Builder create(Construct scope, String id) {
            return new Builder(scope, id);
        }

        /** The root. An empty folder means the whole bucket. */
        public Builder lake(IBucket bucket, String folder) {
            lake = BucketPrefix.of(bucket, folder);
            return this;
        }

        /** Where backups, journals and reports go. Default: a new bucket, which outlives the stack. */
        public Builder state(IBucket bucket, String folder) {
            state = BucketPrefix.of(bucket, folder);
            return this;
        }

        /** Where merged copies go, so that the lake is only read. Default: files are merged in place. */
        public Builder output(IBucket bucket, String folder) {
            output = BucketPrefix.of(bucket, folder);
            return this;
        }

        /** What {@code siltstone.yaml} would say. Default: every setting's own default. */
        public Builder settings(Settings settings) {
            this.settings = settings;
            return this;
        }

        /** Every key of the lake's and the output's files. Default: any key, but only through S3 for those buckets. */
        public Builder lakeKeys(List<? extends IKey> keys) {
            lakeKeys = List.copyOf(keys);
            return this;
        }

        /** The state bucket's key. Default: a given bucket's own, and S3's encryption for a new one. */
        public Builder stateKey(IKey key) {
            stateKey = key;
            return this;
        }

        /** The log groups' key. Default: CloudWatch's own encryption. */
        public Builder logKey(IKey key) {
            logKey = key;
            return this;
        }

        /** The new topic's key. Default: none. */
        public Builder alarmKey(IKey key) {
            alarmKey = key;
            return this;
        }

        /** Where alarms go. Its policy must let CloudWatch publish. Default: a new topic. */
        public Builder alarmTopic(ITopic topic) {
            alarmTopic = topic;
            return this;
        }

        /** The boundary of every role. Default: none. */
        public Builder permissionsBoundary(IManagedPolicy policy) {
            permissionsBoundary = policy;
            return this;
        }

        /** The functions' VPC. Default: none. */
        public Builder vpc(IVpc vpc) {
            this.vpc = vpc;
            return this;
        }

        /** Default: the VPC's private subnets, or else its isolated ones. */
        public Builder subnets(List<? extends ISubnet> subnets) {
            this.subnets = List.copyOf(subnets);
            return this;
        }

        /** Default: in a VPC, a new group that lets only HTTPS out. */
        public Builder securityGroups(List<? extends ISecurityGroup> groups) {
            securityGroups = List.copyOf(groups);
            return this;
        }

        /** {@code siltstone-lambdas.jar}. Default: the copy inside this library. */
        public Builder code(Code code) {
            this.code = code;
            return this;
        }

        public Siltstone build() {
            return new Siltstone(scope, id, this);
        }
    }
}
